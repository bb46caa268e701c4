import {digest} from '../../support/files.ts';
import {splitBracketed, trimSpan} from '../scanner/brackets.ts';
import {blankLiterals, compact, type Span} from '../scanner/code.ts';
import type {Guards} from '../scanner/conditions.ts';
import {type CppFile, isConditional} from '../scanner/cpp-file.ts';
import type {Alias} from './aliases.ts';
import type {TypeName} from './type-names.ts';

export type Row = {
	key: string;
	span: Span;
	text: string;
	kernel: string;
	line: number;
	/** Those inside the list. */
	guards: Guards;
	/** A `nullptr_t`, which lets every real row end in a comma. It takes a position, and no time. */
	isFiller: boolean;
};

const rowsByTuple = new WeakMap<TypeName, Row[]>();

/** `alias` is the nearest one around the tuple. Many sources share one list, so it is read once. */
export const readRows = (tuple: TypeName, alias: Alias | undefined): Row[] =>
	rowsByTuple.getOrInsertComputed(tuple, () => {
		const {file} = tuple;
		const outerGuards = file.guardsAt(tuple.span.start);
		assertOnlyConditionals(tuple, outerGuards);
		const listKey = alias
			? `${alias.declaration.scopes.join()} ${alias.templateHead} ${alias.name}`
			: '';
		return tuple.argumentItems
			.flatMap(item => splitAtDirectives(file, item))
			.map(span => {
				const guards = file.guardsAt(span.start).slice(outerGuards.length);
				return readRow(file, span, guards, listKey);
			});
	});

function assertOnlyConditionals({file, span}: TypeName, outerGuards: Guards): void {
	const stray = file
		.directivesIn(span)
		.find(
			directive =>
				!isConditional(directive) ||
				outerGuards.some((branch, depth) => directive.guards[depth] !== branch),
		);
	if (stray) throw file.notUnderstood(stray.start, `#${stray.keyword} inside a list`);
}

/** A comma may sit on either side of an `#if`, so a directive ends a row too. */
function splitAtDirectives(file: CppFile, item: Span): Span[] {
	const cuts = file.directivesIn(item);
	const starts = [item.start, ...cuts.map(({end}) => end)];
	return starts
		.map((start, index) => trimSpan(file.bare, {start, end: cuts[index]?.start ?? item.end}))
		.filter(({start, end}) => end > start);
}

function readRow(file: CppFile, span: Span, guards: Guards, listKey: string): Row {
	const text = compact(file.text(span));
	if (text.endsWith('...') || /^(?!decltype)\w+ ?\(/.test(text)) {
		const reason = 'a macro or a pack may stand for any number of rows';
		throw file.notUnderstood(span.start, reason, 'Write each row out.');
	}
	if (!isOneType(blankLiterals(text))) {
		const reason = 'this row is not one type; check its brackets and the comma after it';
		throw file.notUnderstood(span.start, reason);
	}
	return {
		key: digest(`${listKey} ${guards.flat().join()} ${text}`),
		span,
		text,
		kernel: /^(?:\w*::)*(\w+)/.exec(text)?.[1] ?? text,
		line: file.lineAt(span.start),
		guards,
		isFiller: /^(?:(?:(?:::)?std::)?nullptr_t|decltype\(nullptr\))$/.test(text),
	};
}

function isOneType(text: string): boolean {
	if (/^(?:decltype\s*\(|(?:typename|const|unsigned|long)\s)/.test(text)) return true;
	const open = text.indexOf('<');
	const name = open < 0 ? text : text.slice(0, open);
	if (!/^(?:::\s*)?\w+(?:\s*::\s*\w+)*\s*$/.test(name)) return false;
	if (open < 0) return true;
	const close = splitBracketed(text, open)?.close;
	return close !== undefined && /^\s*(?:::|$)/.test(text.slice(close + 1));
}
