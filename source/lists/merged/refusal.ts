import type {CppFile} from '../scanner/cpp-file.ts';
import type {Skipped} from '../types.ts';
import {isWord} from './tokens.ts';

/** Why a file builds alone. Alike files share one, so it names tokens and no line. */
export type Refusal = {reason: string; near: string[]; fix?: string};

export const isRefusal = (value: object): value is Refusal => 'reason' in value;

export function toSkipped(file: CppFile, {reason, near, fix}: Refusal): Skipped {
	const offsets = [near.slice(0, 4), near.slice(0, 1).filter(isWord)].map(tokens =>
		findTokens(file, tokens),
	);
	// What a macro gave cannot be found in the file, so its first line of code stands for it.
	const offset = offsets.find(found => found >= 0) ?? Math.max(0, file.bare.search(/\S/));
	return {path: file.path, file: file.path, line: file.lineAt(offset), reason, fix};
}

function findTokens({bare, code}: CppFile, tokens: string[]): number {
	if (tokens.length === 0) return -1;
	const pattern = new RegExp(
		String.raw`(?<!\w)${tokens.map(text => RegExp.escape(text)).join(String.raw`\s*`)}`,
	);
	return (tokens[0] === '#' ? code : bare).search(pattern);
}
