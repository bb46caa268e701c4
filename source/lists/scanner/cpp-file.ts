import {countUpTo} from '../../support/collections.ts';
import {blankLiterals, compact, NotUnderstood, type Span, stripComments} from './code.ts';
import type {Guards} from './conditions.ts';
import {type Declaration, scanDeclarations} from './declarations.ts';

export type Directive = Span & {
	keyword: string;
	rest: string;
	/** The guards in force after this directive. */
	guards: Guards;
};

const maximumGuardDepth = 256;

/** A C++ file seen without running the preprocessor. `code` and `bare` share their offsets. */
export class CppFile {
	readonly path: string;
	/** The text without comments. */
	readonly code: string;
	/** `code` with literals and directives blanked, so that every bracket in it is structure. */
	readonly bare: string;
	readonly directives: Directive[] = [];
	readonly #directiveEnds: number[];
	#declarations: Declaration[] | undefined;
	#lineBreaks: number[] | undefined;

	constructor(path: string, text: string) {
		this.path = path;
		this.code = stripComments(text);
		let guards: Guards = [];
		const directive = /^[ \t\v]*#[ \t]*(\w*)[^\n\\]*(?:\\[\s\S][^\n\\]*)*/gm;
		this.bare = blankLiterals(this.code).replace(
			directive,
			(match, keyword: string, start: number) => {
				const end = start + match.length;
				const rest = this.code
					.slice(start + match.indexOf(keyword, match.indexOf('#')) + keyword.length, end)
					.replaceAll('\\\n', '')
					.trim();
				guards = this.#guardsAfter(guards, keyword, rest, start);
				this.directives.push({start, end, keyword, rest, guards});
				return ' '.repeat(match.length);
			},
		);
		this.#directiveEnds = this.directives.map(({end}) => end);
		if (guards.length > 0) {
			const opening = this.directives.findLast(({keyword}) => keyword.startsWith('if'))!;
			throw this.notUnderstood(opening.start, 'an #if is never closed; add its #endif');
		}
	}

	get declarations(): Declaration[] {
		return (this.#declarations ??= scanDeclarations(this));
	}

	text({start, end}: Span): string {
		return this.code.slice(start, end);
	}

	guardsAt(offset: number): Guards {
		return this.directives[countUpTo(this.#directiveEnds, offset) - 1]?.guards ?? [];
	}

	directivesIn({start, end}: Span): Directive[] {
		return this.directives.slice(
			countUpTo(this.#directiveEnds, start),
			countUpTo(this.#directiveEnds, end),
		);
	}

	lineAt(offset: number): number {
		let end = -1;
		this.#lineBreaks ??= this.code
			.replaceAll('\v', '\n')
			.split('\n')
			.slice(0, -1)
			.map(line => (end += line.length + 1));
		return countUpTo(this.#lineBreaks, offset - 1) + 1;
	}

	notUnderstood(offset: number, reason: string): NotUnderstood {
		return new NotUnderstood(this.path, this.lineAt(offset), reason);
	}

	#guardsAfter(guards: Guards, keyword: string, rest: string, offset: number): Guards {
		if (!/^(?:if|elif|else$|endif$)/.test(keyword)) return guards;
		const line = `#${keyword} ${compact(rest)}`.trim();
		if (keyword.startsWith('if')) {
			if (guards.length < maximumGuardDepth) return [...guards, [line]];
			throw this.notUnderstood(
				offset,
				`#if blocks nest deeper than the limit of ${maximumGuardDepth}`,
			);
		}
		const branch = guards.at(-1);
		if (!branch) throw this.notUnderstood(offset, `#${keyword} has no #if; remove it or add one`);
		return keyword === 'endif' ? guards.slice(0, -1) : guards.with(-1, [...branch, line]);
	}
}
