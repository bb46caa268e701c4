import {anyArchitecture} from '../../model/architecture.ts';
import {parsePrecision} from '../../model/precision.ts';
import type {DeclaredList} from '../../project/config/declared-schema.ts';
import {sum, uniqueBy} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';

export type Fields = Record<string, string>;

/** `precision` is `any` for a row that names none. */
export type Row = {key: string; precision: string; fields: Fields};

type Block = DeclaredList['matrix'][number];

const maximumRows = 100_000;

export const placeOfList = ({file, line}: DeclaredList): string => `${file}:${line}`;

/** The rows as written, then the products of the matrix, less those that are excluded. */
export function rowsOf(list: DeclaredList): Row[] {
	assertNotTooLong(list);
	const rows = [...list.rows, ...list.matrix.flatMap(multiply)]
		.filter(fields => !isExcluded(list, fields))
		.map(fields => describeRow(list, fields));
	// The blocks of a matrix may overlap.
	return uniqueBy(rows, ({fields}) => JSON.stringify(fields, Object.keys(fields).sort()));
}

/** Puts a row's fields in the place of each `${name}`. */
export function fillIn(list: DeclaredList, template: string, fields: Fields): string {
	const filled = template.replaceAll(/\$\{(\w+)\}/g, (_, name: string) => {
		const value = Object.hasOwn(fields, name) ? fields[name] : undefined;
		if (value !== undefined) return value;
		throw new UserError(
			`${placeOfList(list)}: a row of ${list.name} has no field ${name}.`,
			`Give it one, or a default. It has: ${Object.keys(fields).join(', ')}.`,
		);
	});
	return filled.trim();
}

function assertNotTooLong(list: DeclaredList): void {
	const sizeOf = (block: Block): number =>
		Object.values(block).reduce((product, axis) => product * axis.length, 1);
	const size = list.rows.length + sum(list.matrix, sizeOf);
	if (size <= maximumRows) return;
	throw new UserError(
		`${placeOfList(list)}: ${list.name} has ${size} rows, more than the limit of ${maximumRows}.`,
		'Shorten its axes.',
	);
}

function multiply(block: Block): Fields[] {
	let rows: Fields[] = [{}];
	for (const [name, axis] of Object.entries(block)) {
		const values = axis.map(value => (typeof value === 'string' ? {[name]: value} : value));
		rows = rows.flatMap(row => values.map(fields => ({...row, ...fields})));
	}
	return rows;
}

const canonicalPrecision = (text: string): string => parsePrecision(text) ?? text;

function isExcluded({exclude}: DeclaredList, fields: Fields): boolean {
	const hasOneOf = (name: string, values: string[]): boolean => {
		const value = fields[name];
		if (value === undefined) return false;
		if (name !== 'precision') return values.includes(value);
		return values.map(canonicalPrecision).includes(canonicalPrecision(value));
	};
	return exclude.some(pattern =>
		Object.entries(pattern).every(([name, values]) => hasOneOf(name, values)),
	);
}

function describeRow(list: DeclaredList, own: Fields): Row {
	const fields: Fields = {...list.defaults, ...own, arch: anyArchitecture};
	const {precision: _precision, statement: _statement, ...named} = own;
	const key =
		list.key === undefined ? Object.values(named).join(',') : fillIn(list, list.key, fields);
	return {key, precision: canonicalPrecision(fields['precision'] ?? 'any'), fields};
}
