import type {Fingerprint} from '../objects/fingerprint.ts';
import {isGenerated, stableName} from '../objects/names.ts';
import {groupBy} from '../support/collections.ts';
import type {ObjectFacts} from './facts.ts';
import {sharingSources} from './families.ts';
import type {Finding} from './types.ts';

/** What would fail the link, or link to other code than before. */
export const findLinkFaults = (objects: ObjectFacts[]): Finding[] => [
	...findRepeatedDefinitions(objects),
	...findUnreachableSymbols(objects),
	...findAmbiguousNames(objects),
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
	return objects.flatMap(object => {
		const relatives = objects.filter(other => sharingSources([object, other]).length > 0);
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

/** The linker keeps the first of several inline definitions, and shards change which one that is. */
function findAmbiguousNames(objects: ObjectFacts[]): Finding[] {
	const definitions = objects.flatMap(object => {
		const options = codeOptionsOf(object);
		return Array.from(object.weak, ([name, code]) => ({name, code, object, options}));
	});
	return [...groupBy(definitions, ({name}) => name)].flatMap(([symbol, [first, ...others]]) =>
		others
			.filter(
				({options, code}) => options === first.options && differs(first.code, code, first.object),
			)
			// The shards of one source were compiled from the same text.
			.filter(({object}) => sharingSources([first.object, object]).length === 0)
			.map(({object}) => ({
				objects: [first.object, object],
				symbol,
				explain: name => `${name} is different code in two files, and the linker keeps only one`,
			})),
	);
}

/** Other options than these give other code for the same text. */
const codeOptionsOf = ({command}: ObjectFacts): string =>
	command.flags.words.filter(word => !/^-[DUIW]/.test(word)).join(' ');

function differs(a: Fingerprint, b: Fingerprint, {command}: ObjectFacts): boolean {
	return a.shape === b.shape ? a.bytes !== b.bytes : command.flags.optimization === '-O0';
}
