import {unique} from '../../support/collections.ts';
import {findUnmovable, relocateIncludes} from '../relocate.ts';
import {
	applyEdits,
	type Edit,
	identifiersIn,
	NotUnderstood,
	type Span,
	tidy,
} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {parseInclude} from '../source-tree.ts';
import type {ReadContext} from '../types.ts';
import type {Call} from './calls.ts';
import {type Alias, isListType, parseAlias} from './lists.ts';

type Scanned = {file: CppFile; calls: Call[]; context: ReadContext};

/** What every shard of a source repeats: the file without its definitions and its lists. */
export function sourceSkeleton(
	{file, calls, context}: Scanned,
	directory: string,
	extraEdits: Edit[] = [],
): string {
	const removed = new Set([
		...file.declarations.filter(({kind}) => kind === 'once'),
		...calls.map(call => call.owner),
	]);
	const lists = removableLists(file, context, [...removed], calls.map(callText).join(' '));
	const edits = [...removed, ...lists].map(span => removal(file, span));
	return withoutEmptyGuards(
		tidy(
			applyEdits(file.code, [
				...extraEdits,
				...edits,
				...relocateIncludes(file, context.tree, directory),
			]),
		),
	);
}

/**
 * The skeleton with its list headers pasted in without their rows, so that a shard does not depend on rows it does not
 * own. A header that cannot be pasted safely is included as it is.
 */
export function shardPrologue(sources: Scanned[], directory: string): string {
	const first = sources[0]!;
	const {file, context} = first;
	const {tree, flags} = context;
	const calls = sources.flatMap(source => source.calls);
	const listFiles = new Set(
		calls.flatMap(call => call.list.aliases.map(alias => alias.target.file.path)),
	);
	const closure = [...tree.closure(file.path, flags?.includeDirectories)];
	const inclusions = closure.flatMap(includer =>
		tree.includedBy(includer, flags?.includeDirectories),
	);

	const edits = file.directives.flatMap(({keyword, rest, start, end}): Edit[] => {
		const include = keyword === 'include' ? parseInclude(rest) : undefined;
		const path = include && tree.resolve(file.path, include, flags?.includeDirectories);
		if (!path || !listFiles.has(path) || inclusions.filter(other => other === path).length !== 1)
			return [];
		const header = tree.scan(path);
		if (findUnmovable(header)) return [];
		const otherRows = unique(calls.map(call => call.list.tuple))
			.filter(tuple => tuple.file !== header)
			.map(tuple => tuple.file.text(tuple.argumentSpan));
		const usedHere = [sourceSkeleton(first, directory), ...calls.map(callText), ...otherRows].join(
			' ',
		);
		const otherHeaders = closure.slice(1).filter(other => other !== path);
		const isUsedByHeader = (name: string): boolean =>
			otherHeaders.some(
				other => tree.text(other).includes(name) && identifiersIn(tree.text(other)).has(name),
			);
		const lists = removableLists(header, context, [], usedHere, isUsedByHeader);
		const pragmas = header.directives.filter(
			directive => directive.keyword === 'pragma' && directive.rest === 'once',
		);
		const headerEdits = [
			...lists.map(span => removal(header, span)),
			...pragmas.map(span => ({...span, text: ''})),
		];
		return [
			{
				start,
				end,
				text: applyEdits(header.code, [
					...headerEdits,
					...relocateIncludes(header, tree, directory),
				]),
			},
		];
	});
	return sourceSkeleton(first, directory, edits);
}

/** Headers are repeated in every shard, so one that is meant for a single source cannot be. */
export function assertHeadersRepeatable({file, calls}: Scanned): void {
	for (const header of unique(
		calls.flatMap(call => call.list.aliases.map(alias => alias.target.file)),
	)) {
		const definition =
			header === file
				? undefined
				: header.declarations.find(
						declaration =>
							declaration.kind === 'once' &&
							declaration.bodyStart !== undefined &&
							!/^\s*static\b/.test(header.text(declaration)),
					);
		if (definition)
			throw new NotUnderstood(
				header.path,
				header.lineAt(definition.start),
				`${definition.name} would be defined in every shard`,
			);
	}
}

const withoutIncludes = (text: string): string =>
	text.replaceAll(/#[ \t]*include[ \t]*["<][^">\n]*/g, '');

const callText = ({parameter, type}: Call): string =>
	`${parameter} ${type.file.text(type.argumentSpan)}`;

/** The lists in a file, and their aliases, that nothing but a registrar call names. */
function removableLists(
	file: CppFile,
	context: ReadContext,
	gone: Span[],
	usedElsewhere: string,
	isUsedByHeader?: (name: string) => boolean,
): Span[] {
	const lists: Alias[] = [];
	for (const declaration of file.declarations) {
		const alias = declaration.kind === 'shared' ? parseAlias(file, declaration) : undefined;
		if (
			alias &&
			(isListType(alias.target, context.listTypes) ||
				lists.some(({name}) => name === alias.target.name))
		)
			lists.push(alias);
	}
	if (lists.length === 0) return [];
	const ownNames = lists.map(({declaration, target}) => ({
		start: declaration.headStart,
		end: target.argumentSpan.start,
	}));
	const code = applyEdits(
		file.code,
		[...gone, ...ownNames].map(({start, end}) => ({start, end, text: ' '})),
	);
	// A header may be named for its list.
	const rest = withoutIncludes(`${code}\n${usedElsewhere}`);
	let restNames: Set<string> | undefined;
	const isNamed = (name: string): boolean =>
		(rest.includes(name) && (restNames ??= identifiersIn(rest)).has(name)) ||
		(isUsedByHeader?.(name) ?? false);
	const kept = new Set<string>();
	for (const {name, target} of lists.toReversed()) {
		if (kept.has(name) || isNamed(name)) kept.add(name).add(target.name);
	}
	return lists.filter(({name}) => !kept.has(name)).map(({declaration}) => declaration);
}

/** Conditionals stay, since one may open inside the span and close outside it. */
const removal = (file: CppFile, span: Span): Edit => ({
	start: span.start,
	end: span.end,
	text: file
		.directivesIn(span)
		.filter(({keyword}) => keyword !== 'pragma')
		.map(directive => `\n${file.text(directive)}\n`)
		.join(''),
});

/** So that siblings whose lists differ only in their guards have equal skeletons. */
function withoutEmptyGuards(code: string): string {
	const shorter = code.replaceAll(
		/(?<!\\)\n[ \t]*#\s*if.*(?:\n[ \t]*#\s*el.*)*\n[ \t]*#\s*endif.*/g,
		'',
	);
	return shorter === code ? code : withoutEmptyGuards(shorter);
}
