import {findUnmovable, spellBeside} from '../relocate.ts';
import type {Span} from '../scanner/code.ts';
import {type CppFile, type Directive, isConditional} from '../scanner/cpp-file.ts';
import {parseInclude, type SourceTree} from '../source-tree.ts';
import type {Refusal} from './refusal.ts';

/**
 * A file as a frame of directives, which ends after its last include, and the sections of code
 * before, between and after them. Files with one frame are merged section by section, so each line
 * of code has the same headers and macros before it as in its own file.
 */
export type Layout = {
	frame: Array<{text: string; line: number}>;
	/** One more than the frame has directives. */
	sections: Span[];
	/** The directives of the last section. */
	ownDirectives: Directive[];
};

export function layOut(file: CppFile, tree: SourceTree, spelledPath: string): Layout {
	const directives = file.directives.filter(
		({keyword, rest}) => keyword !== 'pragma' || !isLoopPragma(rest),
	);
	const lastInclude = directives.findLastIndex(({keyword}) => keyword === 'include');
	const end = directives.findIndex(
		({guards}, index) => index >= lastInclude && guards.length === 0,
	);
	const frame = directives.slice(0, end + 1);

	const textOf = ({keyword, rest}: Directive): string => {
		const include = keyword === 'include' ? parseInclude(rest) : undefined;
		const isBeside = include && tree.resolveBeside(file.path, include);
		if (isBeside) return `#include "${spellBeside(spelledPath, include.name)}"`;
		return `#${keyword} ${rest.replaceAll('\v', ' ')}`.trim();
	};
	const starts = [0, ...frame.map(directive => directive.end)];
	return {
		frame: frame.map(directive => ({text: textOf(directive), line: file.lineAt(directive.start)})),
		sections: starts.map((start, index) => ({start, end: frame[index]?.start ?? file.code.length})),
		ownDirectives: directives.slice(end + 1),
	};
}

const isLoopPragma = (text: string): boolean =>
	/^(?:(?:no)?unroll|clang loop|GCC (?:unroll|ivdep)|omp (?:parallel|simd|for))\b/.test(text);

/** The first pragma that would still be in force in the next file. */
export function findLastingPragma(pragmas: string[]): Refusal | undefined {
	const pushed: string[] = [];
	const lasting = pragmas.find(text => {
		const action = /^(?:(?:GCC|clang) diagnostic |nv_diagnostic |nv_diag_)(\w+)/.exec(text)?.[1];
		if (action === undefined) return !isLoopPragma(text);
		if (action === 'push') pushed.push(text);
		return action === 'pop' ? pushed.pop() === undefined : pushed.length === 0;
	});
	const text = lasting ?? pushed[0];
	if (text === undefined) return undefined;
	return {
		reason: `#pragma ${text} would also apply to the files merged after it`,
		near: ['#', 'pragma', ...text.split(/\s+/, 1)],
		fix: 'Put it before the last #include, in every file of the family.',
	};
}

/** Why the text of this file could mean something else in a shard, if it could. */
export function findLayoutProblem(file: CppFile, {ownDirectives}: Layout): Refusal | undefined {
	const unmovable = findUnmovable(file);
	if (unmovable) return {reason: unmovable.reason, near: ['#']};
	if (/[\uFFFD\0]/.test(file.source))
		return {reason: 'it is not UTF-8 text', near: [], fix: 'Save it as UTF-8.'};
	if (file.bare.includes('\\'))
		return {reason: 'a backslash joins two lines of code', near: ['\\'], fix: 'Remove it.'};

	const isCopyable = (directive: Directive): boolean =>
		isConditional(directive) || /^(?:include|define|undef|pragma|error)$/.test(directive.keyword);
	const other = file.directives.find(directive => !isCopyable(directive));
	if (other) return {reason: `it has a #${other.keyword} directive`, near: ['#', other.keyword]};

	const pragmas = ownDirectives.filter(({keyword}) => keyword === 'pragma');
	return findLastingPragma(pragmas.map(({rest}) => rest));
}
