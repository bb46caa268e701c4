import type {CellChange} from '../../project/config/cell-changes.ts';
import {UserError} from '../../support/errors.ts';
import {LiteralReader, PythonError, showValue, type Value} from './python.ts';
import {memberOf, type Row, settableFields, valueOf} from './reader.ts';
import type {Rules} from './rules.ts';

/** Python source by field name; undefined removes the field. */
export type Fields = Record<string, string | undefined>;

export const refusal = ({text}: CellChange, problem: string, fix: string): UserError =>
	new UserError(`--set ${text}: ${problem}.`, fix);

/** The values that a change gives a row, checked, and spelled as in the file's `text`. */
export function newValues(row: Row, change: CellChange, rules: Rules, text: string): Fields {
	const fields: Fields = {};
	for (const [name, typed] of Object.entries(change.values)) {
		if (!settableFields.includes(name))
			throw refusal(change, `${name} cannot be set`, `Use ${settableFields.join(', ')}.`);
		const size = name === 'lds_size_bytes' ? spellLdsSize(typed, rules, text) : undefined;
		fields[name] = size ?? showValue(checkedValue(row, name, typed, change));
	}
	return fields;
}

/** By its name where the file already uses that module, and else as a number. */
function spellLdsSize(typed: string, {ldsSizes}: Rules, text: string): string | undefined {
	const size = ldsSizes.find(
		({name, bytes}) => name === memberOf(typed) || bytes === Number(typed),
	);
	if (!size) return undefined;
	const [module] = size.spelling.split('.');
	return new RegExp(String.raw`import .*\b${module}\b`).test(text)
		? size.spelling
		: String(size.bytes);
}

function checkedValue(row: Row, name: string, typed: string, change: CellChange): Value {
	const isFactors = name === 'factors';
	const value = parseNumbers(typed, isFactors);
	if (value === undefined) {
		const problem = `${typed} is not a positive number or a list of them`;
		throw refusal(change, problem, 'Write a value such as 256 or 8,4,2.');
	}
	if (isFactors) assertFactorsOfLength(row, value, change);

	const isList = isFactors || Array.isArray(valueOf(row, name));
	if (Array.isArray(value) === isList) return value;
	const problem = `${name} is ${isList ? 'a list' : 'one number'} in this row`;
	throw refusal(change, problem, 'Give a value of that form.');
}

function assertFactorsOfLength(row: Row, factors: Value, change: CellChange): void {
	const length = valueOf(row, 'length');
	// A partial pass, which has dims, keeps some of its factors in other fields.
	if (length === undefined || valueOf(row, 'dims')) return;
	const product = showValue(productOf(factors));
	if (product === showValue(length)) return;
	const problem = `the factors multiply to ${product}, not ${showValue(length)}`;
	throw refusal(change, problem, 'Give factors of the length.');
}

/** One product for each dimension. */
function productOf(factors: Value): Value {
	if (!Array.isArray(factors)) return factors;
	if (Array.isArray(factors[0])) return factors.map(productOf);
	return factors.reduce<number>((product, factor) => product * Number(factor), 1);
}

/** The brackets around a list may be left out. */
function parseNumbers(typed: string, isList: boolean): Value | undefined {
	const items = parseLiteral(`[${typed}]`);
	if (!Array.isArray(items) || !isPositive(items)) return undefined;
	const [only] = items;
	return items.length === 1 && (!isList || Array.isArray(only)) ? only : items;
}

function parseLiteral(text: string): Value | undefined {
	const reader = new LiteralReader(text, 0);
	try {
		const value = reader.value();
		return reader.isAtEnd ? value : undefined;
	} catch (error) {
		if (error instanceof PythonError) return undefined;
		throw error;
	}
}

function isPositive(value: Value): boolean {
	if (Array.isArray(value)) return value.length > 0 && value.every(isPositive);
	return typeof value === 'number' && value > 0;
}
