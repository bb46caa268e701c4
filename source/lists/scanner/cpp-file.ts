import {countUpTo, groupBy} from '../../support/collections.ts';
import {
	applyEdits,
	blank,
	blankLiterals,
	compact,
	NotUnderstood,
	normalizeLineEnds,
	type Span,
	stripComments,
} from './code.ts';
import {type Guards, isNeverActive} from './conditions.ts';
import {type Declaration, scanDeclarations} from './declarations.ts';

export type Directive = Span & {
	keyword: string;
	rest: string;
	/** The guards in force after this directive. */
	guards: Guards;
};

const maximumGuardDepth = 256;
const maximumBranches = 1024;
// The look back comes second, so that the search can skip from one `#` to the next.
const directivePattern = /#(?<=^([ \t\v]*)#)[ \t]*(\w*)[^\n\\]*(?:\\[\s\S][^\n\\]*)*/gm;

export const isConditional = ({keyword}: {keyword: string}): boolean =>
	/^(?:if|elif|else$|endif$)/.test(keyword);

/** A C++ file seen without running the preprocessor. Its three texts share their offsets. */
export class CppFile {
	readonly path: string;
	/** The text with its comments. */
	readonly source: string;
	/** `source` with comments, and code under `#if 0`, blanked. */
	readonly code: string;
	/** `code` with literals and directives blanked, so that every bracket in it is structure. */
	readonly bare: string;
	readonly directives: Directive[] = [];
	readonly #directiveEnds: number[];
	#declarations: Declaration[] | undefined;
	#declarationsByName: Map<string | undefined, Declaration[]> | undefined;
	#lineBreaks: number[] | undefined;

	constructor(path: string, text: string) {
		this.path = path;
		this.source = normalizeLineEnds(text);
		const code = stripComments(this.source);
		const bare = blankLiterals(code).replace(
			directivePattern,
			(match, indent: string, keyword: string, offset: number) => {
				const operandStart = offset + match.indexOf(keyword) + keyword.length;
				const span = {start: offset - indent.length, end: offset + match.length};
				this.#addDirective(span, keyword, code.slice(operandStart, span.end));
				return blank(match);
			},
		);
		const neverActive = this.#findNeverActive();
		this.code = blankSpans(code, neverActive);
		this.bare = blankSpans(bare, neverActive);
		this.#directiveEnds = this.directives.map(({end}) => end);
		this.#assertGuardsClosed();
	}

	get declarations(): Declaration[] {
		this.#declarations ??= scanDeclarations(this);
		return this.#declarations;
	}

	declarationsOf(name: string): Declaration[] {
		this.#declarationsByName ??= groupBy(this.declarations, declaration => declaration.name);
		return this.#declarationsByName.get(name) ?? [];
	}

	text({start, end}: Span): string {
		return this.code.slice(start, end);
	}

	guardsAt(offset: number): Guards {
		return this.directives[countUpTo(this.#directiveEnds, offset) - 1]?.guards ?? [];
	}

	directiveAt(offset: number): Directive | undefined {
		const next = this.directives[countUpTo(this.#directiveEnds, offset)];
		return next && next.start <= offset ? next : undefined;
	}

	directivesIn({start, end}: Span): Directive[] {
		return this.directives.slice(
			countUpTo(this.#directiveEnds, start),
			countUpTo(this.#directiveEnds, end),
		);
	}

	lineAt(offset: number): number {
		this.#lineBreaks ??= findLineBreaks(this.source);
		return countUpTo(this.#lineBreaks, offset - 1) + 1;
	}

	/** Where a line starts. The first line is 1. */
	startOfLine(line: number): number {
		this.#lineBreaks ??= findLineBreaks(this.source);
		return line === 1 ? 0 : (this.#lineBreaks[line - 2] ?? this.source.length) + 1;
	}

	notUnderstood(offset: number, reason: string, fix?: string): NotUnderstood {
		return new NotUnderstood(this.path, this.lineAt(offset), reason, fix);
	}

	#addDirective({start, end}: Span, keyword: string, operand: string): void {
		const rest = operand.replaceAll('\\\n', '').trim();
		const before = this.directives.at(-1)?.guards ?? [];
		const guards = isConditional({keyword})
			? this.#guardsAfter(before, `#${keyword} ${compact(rest)}`.trim(), keyword, start)
			: before;
		this.directives.push({start, end, keyword, rest, guards});
	}

	#guardsAfter(guards: Guards, line: string, keyword: string, offset: number): Guards {
		const refuse = (reason: string): Error => this.notUnderstood(offset, reason);
		if (keyword.startsWith('if')) {
			if (guards.length < maximumGuardDepth) return [...guards, [line]];
			throw refuse(`#if blocks nest deeper than the limit of ${maximumGuardDepth}`);
		}
		const branch = guards.at(-1);
		if (!branch) throw refuse(`#${keyword} has no #if; remove it or add one`);
		if (keyword === 'endif') return guards.slice(0, -1);
		if (branch.length < maximumBranches) return guards.with(-1, [...branch, line]);
		throw refuse(`an #if has more branches than the limit of ${maximumBranches}`);
	}

	/** What stands under `#if 0` need not be C++. */
	#findNeverActive(): Span[] {
		return this.directives.flatMap(({end, guards}, index) => {
			const next = this.directives[index + 1];
			return next && isNeverActive(guards) ? [{start: end, end: next.start}] : [];
		});
	}

	#assertGuardsClosed(): void {
		const depth = this.directives.at(-1)?.guards.length ?? 0;
		const opening = this.directives.findLast(
			({keyword, guards}) => keyword.startsWith('if') && guards.length === depth,
		);
		if (opening) throw this.notUnderstood(opening.start, 'an #if is never closed; add its #endif');
	}
}

const blankSpans = (text: string, spans: Span[]): string =>
	applyEdits(
		text,
		spans.map(span => ({
			...span,
			text: text.slice(span.start, span.end).replaceAll(/[^\n\v]+/g, blank),
		})),
	);

function findLineBreaks(text: string): number[] {
	const breaks: number[] = [];
	for (let index = text.indexOf('\n'); index >= 0; index = text.indexOf('\n', index + 1)) {
		breaks.push(index);
	}
	return breaks;
}
