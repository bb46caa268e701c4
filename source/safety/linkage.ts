import {isGenerated, isNamed, stableName} from '../objects/names.ts';
import {groupBy} from '../support/collections.ts';
import type {ObjectFacts, WeakDefinition} from './facts.ts';
import {sharingSources} from './families.ts';
import type {Finding} from './types.ts';

/** What would fail the link, or link to other code than before. */
export const findLinkFaults = (objects: ObjectFacts[], constants: string[]): Finding[] => [
	...findRepeatedDefinitions(objects),
	...findUnreachableSymbols(objects),
	...findAmbiguousNames(objects, constants),
];

/** A linker does not always say so: from an archive it takes the first. */
function findRepeatedDefinitions(objects: ObjectFacts[]): Finding[] {
	const definitions = objects.flatMap(object => object.strong.map(name => ({name, object})));
	return [...groupBy(definitions, ({name}) => name)]
		.filter(([, copies]) => copies.length > 1)
		.map(([symbol, copies]) => ({
			objects: sharingSources(copies.map(({object}) => object)),
			symbol,
			explain: name => `${name} is not inline, and each shard would define it again`,
		}));
}

function findUnreachableSymbols(objects: ObjectFacts[]): Finding[] {
	const visible = new Set(objects.flatMap(({strong, weak}) => [...strong, ...weak.keys()]));
	const generated = objects.filter(({role}) => role !== 'whole');
	return generated.flatMap(object => {
		const relatives = generated.filter(other => sharingSources([object, other]).length > 0);
		return object.undefined
			.filter(symbol => !visible.has(symbol))
			.flatMap(symbol => {
				const explain = explainUnreachable(symbol, relatives);
				return explain ? [{objects: [object], symbol, explain}] : [];
			});
	});
}

function explainUnreachable(
	symbol: string,
	relatives: ObjectFacts[],
): Finding['explain'] | undefined {
	if (isGenerated(symbol)) return name => `no shard defines ${name}`;
	const isFileLocal =
		/^_ZL|12_GLOBAL__N_1/.test(stableName(symbol)) ||
		relatives.some(({local}) => local.has(symbol));
	return isFileLocal
		? name => `${name} is local to the object that defines it, and another shard needs it`
		: undefined;
}

type Definition = {name: string; code: WeakDefinition; object: ObjectFacts; options: string};

/**
 * The linker keeps the first of several inline definitions, and shards change which one that is.
 */
function findAmbiguousNames(objects: ObjectFacts[], constants: string[]): Finding[] {
	const definitions = objects.flatMap(object => {
		const options = codeOptionsOf(object);
		return Array.from(object.weak, ([name, code]): Definition => ({name, code, object, options}));
	});
	const usesState = ({code}: Definition): boolean =>
		code.state.some(variable => !constants.some(name => isNamed(variable, name)));

	return [...groupBy(definitions, ({name}) => name)].flatMap(([symbol, copies]) => {
		const ours = copies.find(({object}) => object.role === 'shard');
		if (!ours) return [];
		const rivals = copies
			.filter(other => usesState(ours) || usesState(other) || differs(ours, other))
			// The shards of one source were compiled from the same text.
			.filter(({object}) => sharingSources([ours.object, object]).length === 0);
		if (rivals.length === 0) return [];
		const explain = (name: string): string =>
			`${name} is different code in two files, and the linker keeps only one`;
		const affected = copies.filter(({object}) => object.role === 'shard');
		return [{objects: affected.map(({object}) => object), symbol, explain}];
	});
}

/** Other options than these give other code for the same text. */
const codeOptionsOf = ({command}: ObjectFacts): string =>
	command.flags.words.filter(word => !/^-[DUIW]/.test(word)).join(' ');

function differs(a: Definition, b: Definition): boolean {
	if (a.options !== b.options) return false;
	const isComparable =
		a.object.command.flags.optimization === '-O0' || (a.code.isSimple && b.code.isSimple);
	// The optimiser picks among equal instructions by chance, and the standard library is the same
	// text everywhere.
	if (!isComparable || /^_ZZ?N?K?(?:S[tsaiod]|9__gnu_cxx)/.test(a.name)) return false;
	return a.code.shape !== b.code.shape || a.code.bytes !== b.code.bytes;
}
