import * as z from 'zod';
import type {CostTable, Observation} from '../cost/types.ts';
import {readStored, type StoredFormat, writeStored} from './stored.ts';

export type KnownCosts = {
	table: CostTable;
	/** By family: what its costs were fitted to. */
	observations: Record<string, Observation[]>;
	/** How long ninja takes to load the build before its first job. */
	startupSeconds: number;
};

/** Exported costs hold only the table. */
export type StoredCosts = Pick<KnownCosts, 'table'> & Partial<KnownCosts>;

const amount = z.number().nonnegative();
const share = amount.max(1);
const cost = z.tuple([amount, amount]);
const costs = z.record(z.string(), cost);

const group = z.object({kernel: z.string(), group: cost, instance: cost});
const shared = z.object({kernel: z.string(), kind: z.enum(['template', 'shape']), cost});

const family = z.object({
	toolchain: z.string(),
	kernel: z.string(),
	setup: cost,
	hostShare: share.optional(),
	leanFactor: share.positive().optional(),
	doubt: amount.optional(),
	scale: amount.optional(),
	groups: z.record(z.string(), group),
	shared: z.record(z.string(), shared).optional(),
	sites: costs,
	instances: costs.optional(),
	compiles: costs.optional(),
	leanCompiles: costs.optional(),
});

const observation = z.object({
	ids: z.array(z.string()),
	seconds: amount,
	bytes: amount.optional(),
	hostShare: share.optional(),
	isPart: z.boolean().optional(),
	isLean: z.boolean().optional(),
	codeSizes: z.array(amount).optional(),
});

const format: StoredFormat<StoredCosts> = {
	schema: z.object({
		table: z.object({
			families: z.record(z.string(), family),
			files: costs,
			leanFiles: costs.optional(),
		}),
		observations: z.record(z.string(), z.array(observation)).optional(),
		startupSeconds: amount.optional(),
	}),
};

/** `fix` says what to do about a damaged file. */
export const readCostsFile = (file: string, fix: string): StoredCosts | undefined =>
	readStored(file, format, fix);

export const writeCostsFile = (file: string, content: StoredCosts): boolean =>
	writeStored(file, format, content);
