import {generic} from '../../model/architecture.ts';
import {parsePrecision} from '../../model/precision.ts';
import type {CellChange} from '../../project/config/cell-changes.ts';
import type {DeclaredList, Rule} from '../../project/config/declared-schema.ts';
import {parseCount} from '../../project/config/values.ts';
import {cached, sum, unique} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';

export const maximumRows = 100_000;

type Fields = Record<string, string>;
type PlacedRule = Rule & {place: string};
type Row = {key: string; precision: string; fields: Fields};

/** A row on one architecture, with the rules for it applied. */
export type Variant = Row & {
	arch: string;
	isOn: boolean;
	shards: number | undefined;
	flags: string[];
	place: string;
};

export const placeOfList = ({file, line}: DeclaredList): string => `${file}:${line}`;

export function fillIn(list: DeclaredList, template: string, fields: Fields): string {
	return template
		.replaceAll(/\$\{(\w+)\}/g, (_, name: string) => {
			if (Object.hasOwn(fields, name)) return fields[name]!;
			throw new UserError(
				`${placeOfList(list)}: a row of ${list.name} has no field ${name}.`,
				`Give it one, or a default. It has: ${Object.keys(fields).join(', ')}.`,
			);
		})
		.trim();
}

function rowsOf(list: DeclaredList): Row[] {
	const size =
		list.rows.length +
		sum(list.matrix, block =>
			Object.values(block).reduce((product, axis) => product * axis.length, 1),
		);
	if (size > maximumRows) {
		throw new UserError(
			`${placeOfList(list)}: ${list.name} has ${size} rows, more than the limit of ${maximumRows}.`,
			'Shorten its axes.',
		);
	}
	const products = list.matrix.flatMap(block =>
		Object.entries(block).reduce<Fields[]>(
			(rows, [name, axis]) =>
				rows.flatMap(row =>
					axis.map(value => ({...row, ...(typeof value === 'string' ? {[name]: value} : value)})),
				),
			[{}],
		),
	);
	const isSame = (name: string, a: string, b: string | undefined): boolean =>
		a === b || (name === 'precision' && (parsePrecision(a) ?? a) === parsePrecision(b ?? ''));
	const isExcluded = (row: Fields): boolean =>
		list.exclude.some(pattern =>
			Object.entries(pattern).every(([name, values]) =>
				values.some(value => isSame(name, value, row[name])),
			),
		);
	const rows = new Map<string, Row>();
	for (const own of [...list.rows, ...products].filter(row => !isExcluded(row))) {
		const fields: Fields = {...list.defaults, ...own, arch: generic};
		const {precision: _, statement: __, ...named} = own;
		const key =
			list.key === undefined ? Object.values(named).join(',') : fillIn(list, list.key, fields);
		const precision = parsePrecision(fields['precision'] ?? '') ?? fields['precision'] ?? 'any';
		// The blocks of a union may overlap.
		cached(
			rows,
			JSON.stringify(Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1))),
			() => ({
				key,
				precision,
				fields,
			}),
		);
	}
	return [...rows.values()];
}

function asRule(
	list: DeclaredList,
	{text, key, arch, precision, isOn, values}: CellChange,
): PlacedRule {
	const {shards, flags, ...set} = values;
	try {
		const rule = {
			key: key === undefined ? undefined : [key],
			arch: [arch],
			precision: precision === undefined ? undefined : [precision as never],
			set,
		};
		return {
			...rule,
			off: isOn === undefined ? undefined : !isOn,
			shards: shards === undefined ? undefined : parseCount(shards),
			flags: flags?.split(/\s+/).filter(Boolean),
			place: `--set ${text}`,
		};
	} catch (error) {
		throw new UserError(
			`--set ${text}: bad value for the shards of ${list.name}.`,
			(error as Error).message,
		);
	}
}

/** Every row in order: its generic variant, then one for each architecture that a rule names. */
export function expand(list: DeclaredList, changes: CellChange[]): Variant[] {
	const configured = list.overrides.map(
		(rule, index): PlacedRule => ({...rule, place: `${list.file}:${list.ruleLines[index]}`}),
	);
	const chosen = changes
		.filter(change => change.list === list.name)
		.map(change => asRule(list, change));
	const unused = new Set([...configured, ...chosen]);
	const variants = rowsOf(list).flatMap(row => {
		const applies = ({key, precision}: Rule): boolean =>
			(!key || key.includes(row.key)) &&
			(!precision?.length || precision.some(name => name === row.precision));
		const [fromConfig, fromUser] = [configured.filter(applies), chosen.filter(applies)];
		const on = (arch: string, base: Variant): Variant => {
			const isFor = (rule: Rule): boolean => (rule.arch ?? [generic]).includes(arch);
			const [first, second] = fromConfig.filter(isFor);
			if (first && second) {
				throw new UserError(
					`${second.place}: this rule and the one at ${first.place} both set ${list.name}/${row.key}/${arch}/${row.precision}.`,
					'Merge them, or narrow one by key, arch or precision.',
				);
			}
			return [...fromConfig, ...fromUser].filter(isFor).reduce<Variant>(
				(variant, rule) => {
					unused.delete(rule);
					return withRule(list, variant, rule);
				},
				{...base, arch, isOn: true, fields: {...base.fields, arch}},
			);
		};
		const fallback = on(generic, {
			...row,
			arch: generic,
			isOn: true,
			shards: undefined,
			flags: [],
			place: placeOfList(list),
		});
		const architectures = unique(
			[...fromConfig, ...fromUser].flatMap(rule => rule.arch ?? []),
		).filter(arch => arch !== generic);
		return [fallback, ...architectures.map(arch => on(arch, fallback))];
	});
	const [idle] = unused;
	if (idle)
		throw new UserError(
			`${idle.place}: no row of ${list.name} has this key and precision.`,
			`Its keys include: ${unique(variants.map(({key}) => key))
				.slice(0, 8)
				.join(' ')}`,
		);
	return variants;
}

function withRule(
	list: DeclaredList,
	variant: Variant,
	{set = {}, off, shards, flags, place}: PlacedRule,
): Variant {
	const unknown = Object.keys(set).find(name => !Object.hasOwn(variant.fields, name));
	if (unknown)
		throw new UserError(
			`${place}: ${list.name} has no field ${unknown}.`,
			`Set one of: ${Object.keys(variant.fields).join(', ')}.`,
		);
	if (off && !list.lookup)
		throw new UserError(
			`${place}: turning a row off would leave its function undefined.`,
			`Give ${list.name} a lookup, or remove the row with exclude.`,
		);
	const isOn = off === undefined ? variant.isOn : !off;
	return {
		...variant,
		fields: {...variant.fields, ...set},
		isOn,
		shards: shards ?? variant.shards,
		flags: flags ?? variant.flags,
		place,
	};
}
