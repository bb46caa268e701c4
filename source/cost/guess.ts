import type {Format, Source} from '../lists/types.ts';
import type {Language, Toolchain} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import type {Cost} from './types.ts';

/** What is known about a compile before any has run. */
export type Evidence = {
	toolchain: Toolchain;
	/** The size of the project's headers that it includes. */
	headerBytes: number;
};

/** The work of an instance, from what most others share to what is its own. */
export type TermKind = 'template' | 'shape' | 'group' | 'instance';

export type FileKind = 'setup' | 'file' | 'standIn' | 'empty';
type InstanceKind = 'row' | 'statement' | 'merged';

/** Seconds and megabytes with no headers, and what each unit of weight adds to them. */
type Rule = [seconds: number, moreSeconds: number, megabytes: number, moreMegabytes: number];
type Rules = Record<FileKind, Rule> & Record<InstanceKind, Record<TermKind, Rule>>;

const free: Rule = [0, 0, 0, 0];

/** From compiles of tiled GPU kernels, reductions, sparse solvers and numerical C++ libraries. */
const rules: Record<Language, Rules> = {
	hip: {
		setup: [1.5, 3.5, 200, 170],
		file: [2, 14, 220, 350],
		standIn: [1.5, 2.5, 180, 120],
		empty: [1, 0, 130, 0],
		row: {
			template: [0.2, 11, 5, 200],
			shape: [0, 6.5, 0, 40],
			group: [0.1, 2, 2, 20],
			instance: [1.1, 0, 12, 0],
		},
		statement: {
			template: [0.2, 1, 5, 30],
			shape: [0.1, 1, 1, 10],
			group: free,
			instance: [0.7, 16, 8, 90],
		},
		merged: {
			template: [0.2, 8.5, 5, 220],
			shape: free,
			group: [0.05, 0.3, 1, 3],
			instance: [0.6, 1.5, 6, 25],
		},
	},
	cuda: {
		setup: [1.5, 5.3, 200, 350],
		file: [2, 7, 220, 400],
		standIn: [1.5, 4, 180, 250],
		empty: [1, 0, 130, 0],
		row: {
			template: [0.2, 4, 5, 80],
			shape: [0, 2, 0, 15],
			group: [0.1, 1, 2, 10],
			instance: [0.9, 0, 10, 0],
		},
		statement: {
			template: [0.2, 1, 5, 30],
			shape: [0.1, 0.6, 1, 8],
			group: free,
			instance: [0.6, 4, 6, 40],
		},
		merged: {
			template: [0.2, 0.4, 5, 30],
			shape: free,
			group: [0.05, 0.1, 1, 3],
			instance: [0.5, 0.3, 6, 20],
		},
	},
	'c++': {
		setup: [0.6, 3, 100, 300],
		file: [0.5, 3, 100, 250],
		standIn: [0.3, 1.2, 70, 120],
		empty: [0.03, 0, 30, 0],
		row: {
			template: [0.1, 2, 2, 50],
			shape: [0, 1, 0, 10],
			group: [0.3, 0.5, 4, 5],
			instance: [0.5, 0, 5, 0],
		},
		statement: {
			template: [0.1, 0.5, 2, 20],
			shape: [0.05, 0.1, 1, 3],
			group: free,
			instance: [0.7, 0.3, 6, 10],
		},
		merged: {
			template: [0.2, 1, 2, 40],
			shape: free,
			group: [0.03, 0.2, 1, 5],
			instance: [0.1, 0.3, 2, 8],
		},
	},
};

const megabyte = 2 ** 20;

/**
 * The headers of a library of tiled kernels have a weight of 1. Beyond some size, more says little.
 */
export const typicalHeaderBytes = 1.4e6;
const mostWeight = 1.3;

/**
 * A row with this many numbers is as dear as rows get: each is a loop bound or a layout to unroll.
 */
const manyNumbers = 40;
const numbersInShape = 4;
/** In a file with more statements than this, each tends to stand for less. */
const fewStatements = 8;

const headerWeight = ({headerBytes}: Evidence): number =>
	Math.min(mostWeight, headerBytes / typicalHeaderBytes);

function apply([seconds, moreSeconds, megabytes, moreMegabytes]: Rule, weight: number): Cost {
	return [seconds + moreSeconds * weight, (megabytes + moreMegabytes * weight) * megabyte];
}

export const guessFile = (kind: FileKind, evidence: Evidence): Cost =>
	apply(rules[evidence.toolchain.language][kind], headerWeight(evidence));

export function instanceKindOf({standIn, hasEvenCosts}: Format): InstanceKind {
	if (standIn === 'none') return 'merged';
	return hasEvenCosts ? 'row' : 'statement';
}

/** Equal for instances with the same traits. Statements of several templates can be one group. */
export const rowKey = ({group, kernel}: Instance): string => group + kernel;

/** What the text of a row says about its cost. `keys` name its terms, the same in every family. */
export type Traits = {kind: InstanceKind; weight: number; keys: Record<TermKind, string>};

/**
 * Rows of one template with the same leading numbers, such as a tile's sizes, have one shape. Among
 * statements, those with the same arguments have, whatever their template.
 */
export function traitsOf(instance: Instance, source: Source): Traits {
	const {text, kernel, group} = instance;
	const kind = instanceKindOf(source.format);
	const keysWith = (shape: string, template = kernel): Traits['keys'] => ({
		template: `template ${template}`,
		shape: `shape ${shape}`,
		group,
		instance: group,
	});
	if (kind === 'merged') return {kind, weight: 1, keys: keysWith(group)};
	if (kind === 'statement') {
		const weight = Math.min(1, Math.sqrt(fewStatements / source.instances.length));
		// Any of the templates that a list of arguments is given to may be the dear one. Taken as one,
		// they are cut by arguments, and every shard gets its share of each.
		if (instance.hasListedArguments) return {kind, weight, keys: keysWith(group, instance.list)};
		return {kind, weight, keys: keysWith(/<[^(]{0,120}/.exec(text)?.[0] ?? group)};
	}

	const numbers = text.match(/\b\d+\b/g) ?? [];
	const weight = Math.min(1, (numbers.length / manyNumbers) ** 2);
	return {kind, weight, keys: keysWith(`${kernel} ${numbers.slice(0, numbersInShape).join()}`)};
}

export function guessTerm(term: TermKind, {kind, weight}: Traits, evidence: Evidence): Cost {
	const rule = rules[evidence.toolchain.language][kind][term];
	if (kind !== 'statement') return apply(rule, weight * headerWeight(evidence));
	// A plain row still makes a kernel, but one of a thousand statements may make next to nothing.
	const [seconds, bytes] = apply(rule, headerWeight(evidence));
	return [seconds * weight, bytes * weight];
}
