import type {Precision} from './precision.ts';

export const strategies = ['balanced', 'modulo', 'none'] as const;
export type Strategy = (typeof strategies)[number];

/** What the user picks. An absent value is automatic. */
export type Choices = {
	only?: string[];
	jobs?: number;
	memory?: number;
	strategy?: Strategy;
	/** The total under `balanced`, and the count per file under `modulo`. */
	shards?: number;
	listShards?: Record<string, number>;
	arch?: string[];
	precision?: Precision[];
	/** Globs for the lists, targets or precisions to reduce to their generic instance. */
	genericOnly?: string[];
	/** Under `genericOnly`, a call that has no generic row keeps only the row nearest to one. */
	keepNearest?: boolean;
	/** False turns the lean host pass off. */
	lean?: boolean;
	/** Changes to cells of the options grid, as `--set` spells them. */
	set?: string[];
};

/** How a project spells its lists. */
export type Conventions = {registrars: string[]; listTypes: string[]; generic: GenericRule};

export const defaultConventions: Conventions = {
	registrars: ['add_device_operation_instances'],
	listTypes: ['std::tuple'],
	generic: {
		comment: String.raw`^\W*generic\b`,
		widths: 'PerVector|VectorSize|VectorWidth',
		ignoredWidths: '^$',
	},
};

/** Regular expressions for a row's comment, and for the template parameters that must be 1. */
export type GenericRule = {comment: string; widths: string; ignoredWidths: string};
