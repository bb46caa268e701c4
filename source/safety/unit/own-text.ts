import {identifiersIn, stripComments} from '../../lists/scanner/code.ts';
import {unique} from '../../support/collections.ts';
import {digest, readText} from '../../support/files.ts';

/**
 * What a generated file says before preprocessing. It tells when the scan of another file holds for
 * this one too.
 */
export type OwnText = {
	digest: string;
	/** Its includes and all that may change their meaning. */
	directives: string;
	/** The user's files that parts of it were copied from. */
	copied: Set<string>;
	identifiers: Set<string>;
	mayDeclareState: boolean;
};

const directive = /^[ \t]*#(?:.*\\\n)*.*/gm;
const stateWords = [
	/\bstatic\b(?!\s+constexpr\b|[^;{=]*shard_tui_)/,
	/\bnamespace\s*\{/,
	/\b(?:thread_local|__device__|__constant__|__managed__)\b/,
];

export function readOwnText(file: string): OwnText {
	const text = readText(file);
	const code = stripComments(text);
	const directives: string[] = code.match(directive) ?? [];
	const copied = directives.flatMap(line => /^#line \d+ "(.*)"/.exec(line)?.[1] ?? []);
	return {
		digest: digest(text),
		directives: unique(directives.filter(line => !line.startsWith('#line'))).join('\n'),
		copied: new Set(copied.filter(name => !directives.includes(`#include "${name}"`))),
		identifiers: identifiersIn(code),
		mayDeclareState: stateWords.some(pattern => pattern.test(code)),
	};
}
