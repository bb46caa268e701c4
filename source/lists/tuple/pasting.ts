import path from 'node:path';
import {unique} from '../../support/collections.ts';

import {realPath} from '../../support/files.ts';
import type {Headers} from '../headers.ts';
import {findUnmovable, spellBeside} from '../relocate.ts';
import {identifiersIn, NotUnderstood} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';
import {type Inclusion, inclusionsIn} from './aliases.ts';
import type {Remains} from './definitions.ts';
import type {Original} from './outline.ts';
import {assertPlaceKnown, readsItsInclusion} from './positions.ts';
import {callText, findRemovableLists} from './prologue.ts';
import type {TupleFile} from './reader.ts';
import {existsOnce, findRemains} from './remains.ts';

/** A list header whose text a shard holds, so that it does not depend on the rows of others. */
export type Pasted = Original & {
	/** Where the first source includes it. */
	start: number;
	removed: Set<Declaration>;
	remains: Map<Declaration, Remains>;
};

/** Any other list header is included as it is, and its rows are taken by their position. */
export function findPasted(first: TupleFile, sources: TupleFile[]): Pasted[] {
	const {headers} = first.around;
	const calls = sources.flatMap(source => source.calls);
	const listFiles = new Set(calls.flatMap(({list}) => list.aliases.map(({target}) => target.file)));
	return inclusionsIn(headers.source, headers).flatMap(inclusion => {
		const file = [...listFiles].find(candidate => candidate.path === inclusion.path);
		if (!file || !canPaste(file, inclusion, first)) return [];
		try {
			return [prepare(file, inclusion, first, sources)];
		} catch (error) {
			if (error instanceof NotUnderstood) return [];
			throw error;
		}
	});
}

function canPaste(header: CppFile, inclusion: Inclusion, source: TupleFile): boolean {
	const {start} = inclusion;
	const {file, around} = source;
	const {headers} = around;
	const {tree, directories, forced, flags} = headers;
	const inclusions = [...headers.walk()].flatMap(includer =>
		tree.includedBy(includer, directories),
	);
	const count = [...forced, ...inclusions].filter(other => isSameFile(other, header.path)).length;
	// The compiler keeps quiet about what is in a system header.
	const isSystem =
		flags?.systemIncludeDirectories.includes(directoryOf(inclusion, source) ?? '') ||
		header.directives.some(({keyword, rest}) => keyword === 'pragma' && /system_header/.test(rest));
	return (
		count === 1 &&
		!isSystem &&
		!file.declarations.some(declaration => declaration.start < start && start < declaration.end) &&
		!findUnmovable(header) &&
		!readsItsInclusion(header, around)
	);
}

const isSameFile = (a: string, b: string): boolean =>
	path.basename(a) === path.basename(b) && realPath(a) === realPath(b);

function prepare(
	file: CppFile,
	inclusion: Inclusion,
	first: TupleFile,
	sources: TupleFile[],
): Pasted {
	const {around} = first;
	const {headers, listTypes} = around;
	assertPlaceKnown(file);
	const calls = sources.flatMap(source => source.calls);
	const otherLists = unique(calls.flatMap(({list}) => list.parts.map(({tuple}) => tuple)))
		.filter(tuple => tuple.file !== file)
		.map(tuple => tuple.file.text(tuple.argumentSpan));
	const usedText = [...sources.map(keptText), ...calls.map(callText), ...otherLists].join('\n');
	// The dispatcher includes the header, and so has its definitions.
	const usedByHeaders = file.declarations
		.filter(existsOnce)
		.flatMap(({name}) => (name !== undefined && isNamedElsewhere(name, file, headers) ? name : []));
	const remains = findRemains(file, {
		owners: new Set(),
		usedText: [usedText, ...usedByHeaders].join(' '),
		headers,
	});
	const lists = findRemovableLists(file, {
		listTypes,
		called: new Set(calls.flatMap(call => call.list.aliases)),
		gone: [],
		usedText,
		isUsedByHeader: name => isNamedElsewhere(name, file, headers),
	});
	return {
		file,
		around,
		start: inclusion.start,
		spelledPath: spellIncluded(inclusion, first),
		removed: new Set([...file.declarations.filter(existsOnce), ...lists]),
		remains,
	};
}

function keptText({file, removed, remains}: TupleFile): string {
	const declarations = file.declarations.filter(item => !removed.has(item) || remains.has(item));
	const macros = file.directives.filter(({keyword}) => keyword === 'define');
	return [
		...declarations.map(item => {
			const kept = remains.get(item);
			return kept && !kept.isWhole ? kept.text : file.text(item);
		}),
		...macros.map(({rest}) => rest),
	].join('\n');
}

const isNamedElsewhere = (name: string, home: CppFile, headers: Headers): boolean =>
	headers
		.mentioning(name)
		.some(other => other !== home.path && identifiersIn(headers.tree.scan(other).code).has(name));

/** The search directory in which a header is found. Undefined for one beside the source. */
function directoryOf(
	{path: header, name, isQuoted}: Inclusion,
	{file, around}: TupleFile,
): string | undefined {
	const leadsToHeader = (directory: string): boolean => path.resolve(directory, name) === header;
	const isBeside = isQuoted && leadsToHeader(path.dirname(file.path));
	return isBeside ? undefined : around.headers.directories?.find(leadsToHeader);
}

function spellIncluded(inclusion: Inclusion, source: TupleFile): string {
	const directory = directoryOf(inclusion, source);
	if (!source.around.headers.flags) return inclusion.path;
	if (directory === undefined) return spellBeside(source.spelledPath, inclusion.name);
	const spelled = source.around.headers.flags.spelledDirectories.get(directory);
	return spelled ? `${spelled.replace(/\/$/, '')}/${inclusion.name}` : inclusion.path;
}
