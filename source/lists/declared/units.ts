import {anyArchitecture} from '../../model/architecture.ts';
import type {DeclaredList} from '../../project/config/declared-schema.ts';
import {groupBy, type NonEmpty, unique} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {fillIn, placeOfList} from './rows.ts';
import type {Variant} from './variants.ts';

type Settings = {
	/** The list's name, with what sets this unit apart. */
	label: string;
	/** Empty for all of the target's. */
	processors: string[];
	flags: string[];
	shards: number | undefined;
};

/** Statements that may share a file: equal architectures, flags, count and `groupBy` fields. */
export type Unit = Settings & {statements: string[]};

/** Each distinct statement is compiled once, for every architecture that asks for it. */
export function unitsOf(list: DeclaredList, variants: Variant[]): Unit[] {
	const wanted = variants.filter(({isOn}) => isOn);
	const statements = Array.from(
		groupBy(wanted, variant => statementOf(list, variant)),
		([statement, users]) => ({statement, settings: settingsOf(list, statement, users)}),
	);
	const labels = new Set<string>();
	const groups = groupBy(statements, ({settings}) => JSON.stringify(settings));
	return Array.from(groups.values(), members => {
		const [{settings}] = members;
		const label = takeLabel(settings.label, labels);
		return {...settings, label, statements: members.map(({statement}) => statement)};
	});
}

export function statementOf(list: DeclaredList, {fields}: Variant): string {
	const template = fields['statement'] ?? list.statement;
	if (template !== undefined) return fillIn(list, template, fields);
	throw new UserError(
		`${placeOfList(list)}: ${list.name} has no statement.`,
		'Add one, such as: template void run<${type}>();',
	);
}

function settingsOf(list: DeclaredList, statement: string, users: NonEmpty<Variant>): Settings {
	const [{flags, shards, precision, fields, place}] = users;
	const rival = users.find(user => user.flags.join() !== flags.join());
	if (rival) {
		throw new UserError(
			`${rival.place}: with the flags of ${place}, this would be compiled twice: ${statement}`,
			'Set a field that changes the statement, or give both the same flags.',
		);
	}

	const architectures = unique(users.map(({arch}) => arch)).sort();
	const processors = architectures.includes(anyArchitecture) ? [] : architectures;
	const isSetApart = shards !== undefined || flags.length > 0;
	const parts = unique([
		...list.groupBy.map(name => fillIn(list, `\${${name}}`, fields)),
		...(isSetApart ? [precision] : []),
		...processors,
	]);
	return {label: [list.name, ...parts].join('/'), processors, flags, shards};
}

function takeLabel(base: string, taken: Set<string>): string {
	let label = base;
	for (let copy = 2; taken.has(label); copy++) label = `${base}/${copy}`;
	taken.add(label);
	return label;
}
