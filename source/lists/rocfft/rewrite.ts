import {lineEndOf} from '../../support/text.ts';
import {applyEdits, type Edit} from '../scanner/code.ts';
import {type Call, commentsIn} from './python.ts';
import type {Fields} from './values.ts';

/** What follows a row on its last line. */
const rowTail = /^(?<comma>[ \t]*,)?(?<comment>[ \t]*#[^\r\n]*)?(?<lineEnd>[ \t]*\r?\n)?/;

/** Puts copies of a row, each with some fields changed, in its place. Every comment stays. */
export function replaceRow(text: string, row: Call, versions: Fields[]): Edit {
	const lineStart = text.lastIndexOf('\n', row.start) + 1;
	const before = text.slice(lineStart, row.start);
	const indent = before.slice(0, before.length - before.trimStart().length);
	const nextLine = lineEndOf(text) + indent;
	const {comma = '', comment = '', lineEnd = ''} = rowTail.exec(text.slice(row.end))?.groups ?? {};

	const rows = versions.map(fields => withFields(text, row, fields));
	const kept = new Set(rows.flatMap(commentsIn));
	const rescued = commentsIn(text.slice(row.start, row.end))
		.filter(inner => !kept.has(inner))
		.map(inner => inner + nextLine)
		.join('');

	const [first, ...added] = rows;
	const afterComma = row.end + comma.length;
	if (first === undefined) {
		const isAlone = before === indent && lineEnd && !comment && !rescued;
		if (isAlone) return {start: lineStart, end: afterComma + lineEnd.length, text: ''};
		return {start: row.start, end: afterComma, text: rescued};
	}
	if (added.length === 0) return {start: row.start, end: row.end, text: rescued + first};

	const below = added.map(version => nextLine + version).join(',');
	return {
		start: row.start,
		end: afterComma + comment.length,
		text: `${rescued}${first},${comment}${below}${comma ? ',' : ''}`,
	};
}

function withFields(text: string, row: Call, fields: Fields): string {
	const edits = Object.entries(fields)
		.flatMap(([name, source]) => editField(row, name, source) ?? [])
		.map(edit => ({...edit, start: edit.start - row.start, end: edit.end - row.start}));
	return applyEdits(text.slice(row.start, row.end), edits);
}

function editField({fields}: Call, name: string, source: string | undefined): Edit | undefined {
	const index = fields.findIndex(field => field.name === name);
	const field = fields[index];
	if (!field) {
		const last = fields.at(-1);
		if (!last || source === undefined) return undefined;
		return {start: last.end, end: last.end, text: `, ${name}=${source}`};
	}
	if (source !== undefined) return {start: field.valueStart, end: field.end, text: source};

	// A field goes with the comma before it, and the first with the one after it.
	const previous = fields[index - 1];
	if (previous) return {start: previous.end, end: field.end, text: ''};
	return {start: field.start, end: fields[1]?.start ?? field.end, text: ''};
}
