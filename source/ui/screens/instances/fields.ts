import type {Forecast, Item} from '../../../plan/types.ts';
import {largest} from '../../../support/collections.ts';
import {formatSeconds} from '../../../support/text.ts';
import {compileNamer} from '../../text/compiles.ts';
import {nameShortener} from '../../text/names.ts';
import {type Arguments, argumentsOf, findDiffering} from './arguments.ts';

export type InstanceRow = {item: Item; arguments: Arguments};

/** A column of the table of instances. */
export type Field = {
	name: string;
	width: number;
	isFigure?: boolean;
	/** It takes all the width that is left. */
	grows?: boolean;
	text: (row: InstanceRow, width: number) => string;
	/** Where the order is not that of the text. */
	sortKey?: (row: InstanceRow) => number;
};

const widestValue = 24;

/** In the order in which they are written. */
export const instanceRows = (items: Item[]): InstanceRow[] =>
	items
		.toSorted(({instance: a}, {instance: b}) => compareText(a.file, b.file) || a.line - b.line)
		.map(item => ({item, arguments: argumentsOf(item)}));

const costOf = ({item}: InstanceRow): number => item.seconds + item.group.seconds;

/**
 * The columns that stay in view: where an instance is written, what it costs, and what builds
 * it.
 */
export function planFields(rows: InstanceRow[], plan: Forecast): Field[] {
	const nameOf = compileNamer(plan);
	const wanted = new Set(rows.map(({item}) => item.instance.id));
	const shards = new Map<string, string>();
	for (const shard of plan.shards) {
		for (const {instance} of shard.items)
			if (wanted.has(instance.id)) shards.set(instance.id, nameOf(shard));
	}
	const lineOf = ({item}: InstanceRow): number => item.instance.line;
	return [
		{name: 'line', width: 5, isFigure: true, text: row => String(lineOf(row)), sortKey: lineOf},
		{
			name: 'cost',
			width: 7,
			isFigure: true,
			text: row => `${row.item.group.basis === 'measured' ? '' : '~'}${formatSeconds(costOf(row))}`,
			sortKey: row => -costOf(row),
		},
		{
			name: 'compile',
			width: Math.max(8, `shard ${plan.shards.length}`.length),
			text: ({item}) => shards.get(item.instance.id) ?? 'own file',
		},
	];
}

/** The columns that tell the instances apart: the arguments that differ, or else their text. */
export function tellingFields(rows: InstanceRow[]): Field[] {
	const fields = argumentFields(rows);
	if (fields.length > 0) return fields;
	const {shorten} = nameShortener(rows.map(({item}) => item.instance.text));
	return [
		{
			name: 'instance',
			width: widestValue,
			grows: true,
			text: ({item}, width) => shorten(item.instance.text, width),
		},
	];
}

const argumentFields = (rows: InstanceRow[]): Field[] =>
	Array.from(findDiffering(rows.map(row => row.arguments)), ([name, values]) => {
		const shared = sharedStart(values);
		const shorten = (value: string): string => (shared > 3 ? `…${value.slice(shared)}` : value);
		return {
			name,
			width: Math.min(
				widestValue,
				largest(values, value => shorten(value).length),
			),
			text: row => shorten(row.arguments.get(name) ?? ''),
		};
	});

/** How long the namespace is that all of the values start with. */
function sharedStart(values: string[]): number {
	const namespace = /^[\w:]*::/.exec(values[0] ?? '')?.[0] ?? '';
	return values.every(value => value.startsWith(namespace)) ? namespace.length : 0;
}

/**
 * `order` is a column's number from 1, or its negative for the reverse; 0 leaves them as
 * written.
 */
export function sortInstances(rows: InstanceRow[], fields: Field[], order: number): InstanceRow[] {
	const field = fields[Math.abs(order) - 1];
	if (!field) return rows;
	const {text, sortKey} = field;
	const compare = (a: InstanceRow, b: InstanceRow): number =>
		sortKey
			? sortKey(a) - sortKey(b)
			: compareText(padNumbers(text(a, Infinity)), padNumbers(text(b, Infinity)));
	return rows.toSorted((a, b) => Math.sign(order) * compare(a, b));
}

/** So that 64 comes before 128. */
const padNumbers = (text: string): string =>
	text.replaceAll(/\d+/g, digits => digits.padStart(12, '0'));

const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
