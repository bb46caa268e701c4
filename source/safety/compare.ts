import {demangle, shorten} from '../objects/names.ts';
import {groupBy, unique} from '../support/collections.ts';
import type {Contents, Export, Startup} from './contents.ts';

export type Difference = {
	kind: 'symbol' | 'kernel' | 'initialiser';
	name: string;
	change: string;
	/** For a kernel that has other machine code: the file that the original build compiled it in. */
	file?: string;
};

/** An object of the original build, and the file that it was compiled from. */
export type Original = Contents & {
	file?: string;
	/** Both builds have this very object. */
	isShared?: boolean;
};

export type Comparison = {
	/** How many of each the original has, outside the shared objects. */
	symbols: number;
	kernels: number;
	initialisers: number;
	/** Inline functions that only one side has out of line. They are no difference. */
	inlinedDifferently: number;
	differences: Difference[];
};

/** Compares two builds of one target. Each is a list of its objects, in the order of the link. */
export async function compareContents(original: Original[], ours: Contents[]): Promise<Comparison> {
	const symbols = compareSymbols(original, ours);
	const differences = [
		...symbols.differences,
		...compareKernels(original, ours),
		...compareInitialisers(original, ours),
	];
	const replaced = original.filter(({isShared}) => !isShared);
	const names = await demangle(differences.map(({name}) => name));
	return {
		symbols: exportsOf(replaced).size,
		kernels: kernelsOf(replaced).size,
		initialisers: runsOf(replaced).length,
		inlinedDifferently: symbols.inlinedDifferently,
		differences: differences.map((difference, index) => ({
			...difference,
			name: shorten(names[index] ?? difference.name),
		})),
	};
}

const exportsOf = (objects: Contents[]) =>
	groupBy(
		objects.flatMap(({exports}) => exports),
		({name}) => name,
	);

function compareSymbols(
	original: Contents[],
	ours: Contents[],
): Pick<Comparison, 'differences' | 'inlinedDifferently'> {
	const before = exportsOf(original);
	const after = exportsOf(ours);
	const needed = new Set(ours.flatMap(object => object.undefined));
	const differences: Difference[] = [];
	let inlinedDifferently = 0;
	for (const name of unique([...before.keys(), ...after.keys()])) {
		const old = before.get(name) ?? [];
		const current = after.get(name) ?? [];
		const isOneSided = old.length === 0 || current.length === 0;
		const isLostButNeeded = current.length === 0 && needed.has(name);
		if (isOneSided && !isLostButNeeded && [...old, ...current].every(({isHelper}) => isHelper)) {
			inlinedDifferently++;
			continue;
		}

		const change = describeChange(traitsOf(old), traitsOf(current));
		if (change) differences.push({kind: 'symbol', name, change});
	}

	return {differences, inlinedDifferently};
}

/** Any number of weak copies link as one. */
function traitsOf(copies: Export[]): string {
	const traits = copies.map(copy => copy.traits);
	const strong = traits.filter(text => text.startsWith('strong'));
	return (strong.length > 0 ? strong : unique(traits)).sort().join(' and ');
}

function describeChange(before: string, after: string): string | undefined {
	if (before === after) return undefined;
	if (after === '') return 'is missing';
	return before === '' ? 'is new' : `was ${before}; is now ${after}`;
}

const kernelsOf = (objects: Original[]) =>
	groupBy(
		objects.flatMap(({kernels, file}) => kernels.map(kernel => ({...kernel, file}))),
		({name, architecture}) => `${architecture} ${name}`,
	);

function compareKernels(original: Original[], ours: Contents[]): Difference[] {
	const before = kernelsOf(original);
	const after = kernelsOf(ours);
	const differences: Difference[] = [];
	for (const [key, [{name, architecture}]] of new Map([...before, ...after])) {
		const codesIn = (side: typeof before) => unique(side.get(key)?.map(({code}) => code) ?? []);
		const change = describeKernelChange(codesIn(before), codesIn(after));
		if (!change) continue;
		const difference: Difference = {kind: 'kernel', name, change: `${change} for ${architecture}`};
		const file = after.has(key) ? before.get(key)?.[0].file : undefined;
		differences.push(file === undefined ? difference : {...difference, file});
	}
	return differences;
}

/** A kernel may be in several objects, and any of its copies may be the one that runs. */
function describeKernelChange(before: string[], after: string[]): string | undefined {
	if (after.length === 0) return 'is missing';
	if (before.length === 0) return 'is new';
	return after.every(code => before.includes(code)) ? undefined : 'has other machine code';
}

type Run = Startup & {key: string; name: string};

function compareInitialisers(original: Contents[], ours: Contents[]): Difference[] {
	const before = runsOf(original);
	const after = runsOf(ours);
	const counted = compareCounts(before, after);
	return counted.length > 0 ? counted : compareInOrder(before, after);
}

/** In the order in which they run. A guarded variable is set up by the first object that has it. */
function runsOf(objects: Contents[]): Run[] {
	const all = objects
		.flatMap(({initialisers}) => initialisers)
		.toSorted((a, b) => a.phase.localeCompare(b.phase) || a.priority - b.priority);
	const isSetUp = new Set<string>();
	return all.flatMap(startup => {
		const {phase, priority, effects, guarded, texts} = startup;
		const fresh = guarded.filter(name => !isSetUp.has(name));
		for (const name of fresh) isSetUp.add(name);
		const [effect] = effects;
		if (effect === undefined) return fresh.map(name => ({...startup, key: name, name}));
		const key = JSON.stringify([phase, priority, effects, texts, fresh]);
		return [{...startup, key, name: fresh[0] ?? effect}];
	});
}

function compareCounts(before: Run[], after: Run[]): Difference[] {
	const old = groupBy(before, ({key}) => key);
	const current = groupBy(after, ({key}) => key);
	return [...new Map([...old, ...current])].flatMap(([key, [run]]) => {
		const was = old.get(key)?.length ?? 0;
		const is = current.get(key)?.length ?? 0;
		return was === is ? [] : [differenceOf(run, `runs ${times(is)}, and ran ${times(was)}`)];
	});
}

const times = (count: number): string => (count === 1 ? 'once' : `${count} times`);

/** Only for those with effects: the others touch nothing but their own variable. */
function compareInOrder(before: Run[], after: Run[]): Difference[] {
	const hasEffects = ({effects}: Run): boolean => effects.length > 0;
	const current = after.filter(hasEffects);
	return before.filter(hasEffects).flatMap((run, index) => {
		const other = current[index];
		if (other?.key !== run.key) return [differenceOf(run, 'runs at another place in the order')];
		const isOtherCode = run.code.shape === other.code.shape && run.code.bytes !== other.code.bytes;
		return isOtherCode ? [differenceOf(run, 'is other code')] : [];
	});
}

function differenceOf({name, phase, texts: [text], effects}: Run, change: string): Difference {
	const moment = phase === 'start' ? 'start-up' : 'exit';
	const hint = text === undefined || effects.length === 0 ? '' : ` (with ${JSON.stringify(text)})`;
	return {kind: 'initialiser', name, change: `is used by ${moment} code${hint} that ${change}`};
}
