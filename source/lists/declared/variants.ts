import {anyArchitecture} from '../../model/architecture.ts';
import type {CellChange} from '../../project/config/cell-changes.ts';
import type {DeclaredList, Rule} from '../../project/config/declared-schema.ts';
import {parseCount} from '../../project/config/values.ts';
import {unique} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {placeOfList, type Row, rowsOf} from './rows.ts';

/** A row on one architecture, with the rules for it applied. */
export type Variant = Row & {
	arch: string;
	isOn: boolean;
	shards: number | undefined;
	flags: string[];
	/** Where its last rule, or else its list, is written. */
	place: string;
};

type PlacedRule = Rule & {place: string; isInConfig: boolean};

const keysShown = 8;

/** Every row in order: for any architecture, then for each one that a rule names. */
export function variantsOf(list: DeclaredList, changes: CellChange[]): Variant[] {
	const rules = [
		...list.overrides.map((rule, index) => ({
			...rule,
			place: `${list.file}:${list.ruleLines[index]}`,
			isInConfig: true,
		})),
		...changes.filter(change => change.list === list.name).map(asRule),
	];
	const rows = rowsOf(list);
	for (const rule of rules) assertAppliesToSome(list, rule, rows);
	return rows.flatMap(row => {
		const applying = rules.filter(rule => appliesTo(rule, row));
		return variantsOfRow(list, row, applying);
	});
}

function asRule({text, list, key, arch, precision, isOn, values}: CellChange): PlacedRule {
	const {shards, flags, ...set} = values;
	const place = `--set ${text}`;
	const parseShards = (count: string): number => {
		try {
			return parseCount(count);
		} catch (error) {
			throw new UserError(
				`${place}: bad value for the shards of ${list}.`,
				(error as Error).message,
			);
		}
	};
	return {
		key: key === undefined ? undefined : [key],
		arch: [arch],
		precision: precision === undefined ? undefined : [precision],
		set,
		off: isOn === undefined ? undefined : !isOn,
		shards: shards === undefined ? undefined : parseShards(shards),
		flags: flags?.split(/\s+/).filter(Boolean),
		place,
		isInConfig: false,
	};
}

function appliesTo({key, precision = []}: Rule, row: Row): boolean {
	if (key && !key.includes(row.key)) return false;
	return precision.length === 0 || precision.some(name => name === row.precision);
}

function assertAppliesToSome(list: DeclaredList, rule: PlacedRule, rows: Row[]): void {
	if (rows.some(row => appliesTo(rule, row))) return;
	const keys = unique(rows.map(({key}) => key)).slice(0, keysShown);
	throw new UserError(
		`${rule.place}: no row of ${list.name} has this key and precision.`,
		`Its keys include: ${keys.join(' ')}`,
	);
}

const architecturesOf = ({arch}: Rule): string[] => arch ?? [anyArchitecture];

function variantsOfRow(list: DeclaredList, row: Row, rules: PlacedRule[]): Variant[] {
	const variantFor = (arch: string, base: Omit<Variant, 'arch' | 'isOn'>): Variant => {
		const own = rules.filter(rule => architecturesOf(rule).includes(arch));
		let variant: Variant = {...base, arch, isOn: true, fields: {...base.fields, arch}};
		assertOneRuleInConfig(list, variant, own);
		for (const rule of own) variant = withRule(list, variant, rule);
		return variant;
	};
	const asWritten = {...row, shards: undefined, flags: [], place: placeOfList(list)};
	const fallback = variantFor(anyArchitecture, asWritten);
	const named = unique(rules.flatMap(architecturesOf)).filter(arch => arch !== anyArchitecture);
	return [fallback, ...named.map(arch => variantFor(arch, fallback))];
}

function assertOneRuleInConfig(list: DeclaredList, variant: Variant, rules: PlacedRule[]): void {
	const [first, second] = rules.filter(rule => rule.isInConfig);
	if (!first || !second) return;
	const cell = [list.name, variant.key, variant.arch, variant.precision].join('/');
	throw new UserError(
		`${second.place}: this rule and the one at ${first.place} both set ${cell}.`,
		'Merge them, or narrow one by key, arch or precision.',
	);
}

function withRule(list: DeclaredList, variant: Variant, rule: PlacedRule): Variant {
	const {set = {}, off, shards, flags, place} = rule;
	const unknown = Object.keys(set).find(name => !Object.hasOwn(variant.fields, name));
	if (unknown) {
		throw new UserError(
			`${place}: ${list.name} has no field ${unknown}.`,
			`Set one of: ${Object.keys(variant.fields).join(', ')}.`,
		);
	}
	if (off && !list.lookup) {
		throw new UserError(
			`${place}: turning a row off would leave its function undefined.`,
			`Give ${list.name} a lookup, or remove the row with exclude.`,
		);
	}
	return {
		...variant,
		fields: {...variant.fields, ...set},
		isOn: off === undefined ? variant.isOn : !off,
		shards: shards ?? variant.shards,
		flags: flags ?? variant.flags,
		place,
	};
}
