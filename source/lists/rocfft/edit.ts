import {generic} from '../../model/architecture.ts';
import type {CellChange} from '../../project/config/cell-changes.ts';
import {UserError} from '../../support/errors.ts';
import {lineEndOf} from '../../support/text.ts';
import {applyEdits, type Edit, NotUnderstood} from '../scanner/code.ts';
import {settableFields} from './format.ts';
import {LiteralReader, PythonError, showValue, type Value} from './python.ts';
import {
	isCompiledAtRunTime,
	precisionNames,
	type Row,
	readRows,
	type Support,
	valueOf,
} from './reader.ts';

/** Python source by field name; undefined removes the field. */
type Fields = Record<string, string | undefined>;

const refusal = ({text}: CellChange, problem: string, fix: string): UserError =>
	new UserError(`--set ${text}: ${problem}.`, fix);

/** The file's text with one change made, under the rules of its version of rocFFT. */
export function editTable(
	file: string,
	text: string,
	change: CellChange,
	support: Support | undefined,
): string {
	const {list, key, arch} = change;
	const rows = readRows(file, text, support).filter(row => row.table === list && row.key === key);
	if (rows.length === 0)
		throw refusal(
			change,
			`${list} has no row ${key ?? '*'}`,
			'Name one length, such as 64 or 32x16.',
		);
	if (!support && (arch !== generic || change.precision || change.values['lds_size_bytes'])) {
		throw refusal(
			change,
			'this version of rocFFT has one row for every architecture and precision',
			`Change the whole row: ${list}/${key}/generic/*`,
		);
	}
	const precisions = change.precision
		? [change.precision]
		: Object.keys(precisionNames).filter(name => rows.some(row => row.precisions.includes(name)));
	const rowFor = (wanted: string, precision: string): Row | undefined =>
		rows.find(row => row.architectures.includes(wanted) && row.precisions.includes(precision));
	const bases = new Map<Row, string[]>();
	for (const precision of precisions) {
		const base = rowFor(arch, precision) ?? rowFor(generic, precision);
		if (!base && change.isOn === false) continue;
		const row = base ?? rows[0]!;
		bases.set(row, [...(bases.get(row) ?? []), precision]);
	}
	const edited = applyEdits(
		text,
		Array.from(bases, ([row, chosen]) => rewriteRow(text, row, chosen, change)),
	);
	try {
		readRows(file, edited, support);
	} catch (error) {
		throw error instanceof NotUnderstood
			? refusal(change, `rocFFT would refuse it: ${error.message}`, 'Change the value or the cell.')
			: error;
	}
	return edited;
}

/** A row may serve several cells. It is cut into the cells that keep it and those that change. */
function rewriteRow(text: string, row: Row, chosen: string[], change: CellChange): Edit {
	const {arch, isOn} = change;
	const isOwn = row.architectures.includes(arch) && row.precisions.includes(chosen[0]!);
	if (isOn === false && !isOwn) {
		throw refusal(
			change,
			`${arch} falls back on the generic row`,
			'Turn the generic row off, or leave that architecture out of the build.',
		);
	}
	const spell = (name: string): string =>
		/import .*supported_arch/.test(text)
			? `supported_arch.GFX_${name.replace('gfx', '').toUpperCase()}.value`
			: `'${name.replace(generic, 'gfx_generic')}'`;
	const narrowed = (architectures: string[], precisions: string[]): Fields => ({
		...(precisions.join() === row.precisions.join()
			? {}
			: {precision: `[${precisions.map(name => `'${precisionNames[name]}'`).join(', ')}]`}),
		...(architectures.join() === row.architectures.join()
			? {}
			: {gcn_arch_name: `[${architectures.map(spell).join(', ')}]`}),
	});
	const otherArchitectures = row.architectures.filter(name => name !== arch);
	const otherPrecisions = row.precisions.filter(name => !chosen.includes(name));
	const forOneArchitecture: Fields =
		arch === generic || isCompiledAtRunTime(row) ? {} : {runtime_compile: 'True'};
	const versions = [
		!isOwn && {},
		isOwn && otherArchitectures.length > 0 && narrowed(otherArchitectures, row.precisions),
		isOwn && otherPrecisions.length > 0 && narrowed([arch], otherPrecisions),
		isOn !== false && {
			...narrowed([arch], chosen),
			...forOneArchitecture,
			...(arch === generic ? {} : {lds_size_bytes: undefined}),
			...newValues(row, change),
		},
	].filter(fields => fields !== false);

	const lineStart = text.lastIndexOf('\n', row.start) + 1;
	const indent = /^[ \t]*/.exec(text.slice(lineStart, row.start))![0];
	const tail = /^[ \t]*,?([ \t]*#[^\r\n]*)?(\r?\n)?/.exec(text.slice(row.end))!;
	const [, comment = '', lineEnd] = tail;
	if (versions.length === 0) {
		const isAlone = lineStart + indent.length === row.start && lineEnd && !comment;
		return {
			start: isAlone ? lineStart : row.start,
			end: row.end + (isAlone ? tail[0] : /^[ \t]*,?/.exec(tail[0])![0]).length,
			text: '',
		};
	}
	const [first, ...added] = versions.map(fields => withFields(text, row, fields));
	if (added.length === 0) return {start: row.start, end: row.end, text: first!};
	// The comment after the row stays with it.
	const newline = lineEndOf(text);
	const rest = added.map(version => `${newline}${indent}${version}`).join(',');
	return {
		start: row.start,
		end: row.end + tail[0].length,
		text: `${first},${comment}${rest}${/^[ \t]*,/.test(tail[0]) ? ',' : ''}${lineEnd ?? ''}`,
	};
}

function withFields(text: string, row: Row, fields: Fields): string {
	const end = row.fields.at(-1)!.end;
	const edits = Object.entries(fields).flatMap(([name, source]): Edit[] => {
		const index = row.fields.findIndex(field => field.name === name);
		const field = row.fields[index];
		if (source !== undefined)
			return [
				field
					? {start: field.valueStart, end: field.end, text: source}
					: {start: end, end, text: `, ${name}=${source}`},
			];
		if (!field) return [];
		return [
			index > 0
				? {start: row.fields[index - 1]!.end, end: field.end, text: ''}
				: {start: field.start, end: row.fields[1]!.start, text: ''},
		];
	});
	return applyEdits(
		text.slice(row.start, row.end),
		edits.map(edit => ({...edit, start: edit.start - row.start, end: edit.end - row.start})),
	);
}

function newValues(row: Row, change: CellChange): Fields {
	return Object.fromEntries(
		Object.entries(change.values).map(([name, typed]) => {
			if (!settableFields.includes(name))
				throw refusal(change, `${name} cannot be set`, `Use ${settableFields.join(', ')}.`);
			const value = parseNumbers(typed, name === 'factors');
			if (value === undefined)
				throw refusal(
					change,
					`${typed} is not a positive number or a list of them`,
					'Write a value such as 256 or 8,4,2.',
				);
			const length = valueOf(row, 'length');
			const product = (factors: Value): Value =>
				Array.isArray(factors) && Array.isArray(factors[0])
					? factors.map(product)
					: [factors].flat().reduce((total: number, factor) => total * Number(factor), 1);
			// A partial pass keeps some of its factors in other fields.
			if (
				name === 'factors' &&
				length !== undefined &&
				!valueOf(row, 'dims') &&
				showValue(product(value)) !== showValue(length)
			) {
				throw refusal(
					change,
					`the factors multiply to ${showValue(product(value))}, not ${showValue(length)}`,
					'Give factors of the length.',
				);
			}
			const old = valueOf(row, name);
			if (Array.isArray(value) !== (name === 'factors' || Array.isArray(old))) {
				throw refusal(
					change,
					`${name} is ${Array.isArray(old) ? 'a list' : 'one number'} in this row`,
					'Give a value of that form.',
				);
			}
			return [name, showValue(value)];
		}),
	);
}

function parseNumbers(typed: string, isList: boolean): Value | undefined {
	const reader = new LiteralReader(`[${typed}]`, 0);
	try {
		const items = reader.value() as Value[];
		const value = items.length === 1 && (!isList || Array.isArray(items[0])) ? items[0]! : items;
		const isSound = (item: Value): boolean =>
			Array.isArray(item)
				? item.length > 0 && item.every(isSound)
				: typeof item === 'number' && item > 0;
		return reader.isAtEnd && isSound(value) ? value : undefined;
	} catch (error) {
		if (error instanceof PythonError) return undefined;
		throw error;
	}
}
