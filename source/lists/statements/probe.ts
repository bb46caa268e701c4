import {blankLiterals} from '../scanner/code.ts';
import type {Expanded, Pass} from './analyse.ts';
import {dividedByCondition} from './cuts.ts';
import {type Fragment, isCode} from './document.ts';
import {Refusal} from './layout.ts';
import {Writer} from './writer.ts';

/**
 * The source with a sentinel on both sides of each fragment, to find its expansion by.
 * The two counters show whether the fragment has used one between them.
 */
export function renderProbe(fragments: Fragment[]): string {
	const writer = new Writer();
	for (const [index, fragment] of fragments.entries()) {
		const before = ` shard_tui_in_${index} __COUNTER__ `;
		const after = ` __COUNTER__ shard_tui_out_${index} `;
		writer.copy(fragment, isCode(fragment) ? before + fragment.text + after : fragment.text);
	}
	return writer.text;
}

const event = /\n#(define|undef) (\w+)(.*)|\bshard_tui_(in|out)_(\d+)\b/g;

/** Reads what the preprocessor made of a probe. */
export function readPass(output: string): Pass {
	const pass: Pass = new Map();
	const macros = new Map<string, string>();
	let open: {fragment: number; offset: number} | undefined;
	for (const match of output.matchAll(event)) {
		const [text, directive, name = '', definition = '', side, number] = match;
		const fragment = Number(number);
		if (directive === 'define') macros.set(name, definition);
		else if (directive === 'undef') macros.delete(name);
		else if (side === 'in' && !open) open = {fragment, offset: match.index + text.length};
		else if (side === 'out' && open?.fragment === fragment) {
			pass.set(fragment, readExpansion(output.slice(open.offset, match.index), macros));
			open = undefined;
		} else throw new Refusal(open?.fragment ?? fragment, ...dividedByCondition);
	}
	if (open) throw new Refusal(open.fragment, ...dividedByCondition);
	return pass;
}

function readExpansion(output: string, macros: Map<string, string>): Expanded {
	const counted = output.replaceAll(/^#(?: \d+ "|define |undef ).*\n/gm, '').trim();
	const firstEnd = counted.search(/\s/);
	const lastStart = Math.max(counted.lastIndexOf(' '), counted.lastIndexOf('\n'));
	const text = counted.slice(firstEnd, lastStart).trim();
	const uses = Number(counted.slice(lastStart)) - Number(counted.slice(0, firstEnd)) - 1;
	return {text, usesCounter: uses !== 0, unsettled: unsettledIn(text, macros)};
}

function unsettledIn(text: string, macros: Map<string, string>): string[] {
	const unsettled = new Set<string>();
	for (const [, name = '', call] of blankLiterals(text).matchAll(/\b([A-Za-z_]\w*)(\s*\()?/g)) {
		const definition = macros.get(name);
		if (definition === undefined || definition.trim() === name) continue;
		if (call !== undefined || !definition.startsWith('(')) unsettled.add(name);
	}
	return [...unsettled];
}
