import {unique} from '../../support/collections.ts';
import type {Headers} from '../headers.ts';
import {findClose} from '../scanner/brackets.ts';
import {identifiersIn} from '../scanner/code.ts';
import type {SourceTree} from '../source-tree.ts';
import type {Call} from './calls.ts';
import type {Row} from './rows.ts';

/** What a file says about a class that it defines. */
type Found = {bases: string[]; effectOffset: number | undefined};

const accepted = new WeakSet<Row[]>();
const foundByTree = new WeakMap<SourceTree, Map<string, Map<string, Found | undefined>>>();

/**
 * A `std::tuple` constructs all its rows before the first is registered, in an order of its own.
 * Shards construct each as it is registered, which a constructor with an effect would show.
 */
export function assertConstructedQuietly(calls: Call[], headers: Headers): void {
	for (const {tuple, rows} of calls.flatMap(({list}) => list.parts)) {
		if (tuple.name !== 'tuple' || accepted.has(rows)) continue;
		const names = new Set(rows.map(({kernel}) => kernel));
		for (const name of names) for (const base of checkClass(name, headers)) names.add(base);
		accepted.add(rows);
	}
}

/** Gives the names of its base classes. */
function checkClass(name: string, headers: Headers): string[] {
	const {tree} = headers;
	const byName = foundByTree.getOrInsertComputed(tree, () => new Map());
	const byFile = byName.getOrInsertComputed(name, () => new Map());
	for (const path of headers.walk()) {
		const found = byFile.getOrInsertComputed(path, () => findClass(name, path, tree));
		if (!found) continue;
		if (found.effectOffset === undefined) return found.bases;
		const reason = `constructing ${name} may have an effect, whose order shards would change`;
		const fix = 'Pass the rows in a list type that holds no objects.';
		throw tree.scan(path).notUnderstood(found.effectOffset, reason, fix);
	}
	return [];
}

const countingInitializer = /[={]\s*(?:\+\+\s*[\w:]+|[\w:]+\s*\+\+)\s*[};]/;

function findClass(name: string, path: string, tree: SourceTree): Found | undefined {
	const text = tree.text(path);
	if (!/^\w+$/.test(name) || !text.includes(name)) return undefined;
	const head = new RegExp(String.raw`\b(?:struct|class)\s+${name}\b([^;{}()]{0,4000})\{`);
	const [, afterName] = head.exec(text) ?? [];
	if (afterName === undefined) return undefined;
	const bases = findBases(afterName);
	const constructor = new RegExp(String.raw`(?<![~\w:])${name}\s*\(\s*\)\s*(?:noexcept\s*)?[:{]`);
	// Few files pass this look, so few are scanned.
	const mayHaveEffect = constructor.test(text) || countingInitializer.test(text);
	const effectOffset = mayHaveEffect
		? findEffect(tree.scan(path).bare, head, constructor)
		: undefined;
	return {bases, effectOffset};
}

function findBases(afterName: string): string[] {
	let clause = afterName;
	for (let depth = 0; depth < 8; depth++) clause = clause.replaceAll(/<[^<>]*>/g, '');
	const names = identifiersIn(clause.replaceAll(/\b\w+::|\/\/.*/g, ''));
	return unique(names).filter(name => !/^(?:final|public|protected|private|virtual)$/.test(name));
}

/** A default constructor that counts or calls, or a member that is initialised by counting. */
function findEffect(bare: string, head: RegExp, constructor: RegExp): number | undefined {
	const match = head.exec(bare);
	if (!match) return undefined;
	const open = match.index + match[0].length - 1;
	const members = bare.slice(open + 1, findClose(bare, open));
	const start = members.search(constructor);
	const {initializers, body} = splitConstructor(start < 0 ? '' : members.slice(start));
	const hasEffect =
		/\+\+|--|\+=|\w\s*[({][^(){}]*\w\s*\(/.test(initializers) ||
		/\+\+|--|\+=|<<|\w\s*\(/.test(body) ||
		countingInitializer.test(withoutBodies(members));
	return hasEffect ? match.index : undefined;
}

function splitConstructor(code: string): {initializers: string; body: string} {
	const afterSignature = code.indexOf(')') + 1;
	const bodyStart = code.search(/(?<=[)}]\s{0,200}(?:noexcept\s{0,200})?)\{/);
	const body = bodyStart < 0 ? '' : code.slice(bodyStart, findClose(code, bodyStart));
	return {initializers: code.slice(afterSignature, Math.max(bodyStart, 0)), body};
}

function withoutBodies(members: string): string {
	let result = '';
	let position = 0;
	for (const {0: opening, index} of members.matchAll(/\)[\w\s]*\{/g)) {
		if (index < position) continue;
		result += members.slice(position, index);
		position = findClose(members, index + opening.length - 1);
	}
	return result + members.slice(position);
}
