import {generic} from '../../model/architecture.ts';
import type {DeclaredList} from '../../project/config/declared-schema.ts';
import {groupBy, unique} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {fillIn, placeOfList, type Variant} from './expand.ts';

/** Statements that may share a file: equal architectures, flags, shard count and `groupBy` fields. */
export type Unit = {
	/** The list's name, with what sets this unit apart. */
	label: string;
	/** Empty for all of the target's. */
	processors: string[];
	flags: string[];
	shards: number | undefined;
	statements: string[];
};

export function statementOf(list: DeclaredList, {fields}: Variant): string {
	const template = fields['statement'] ?? list.statement;
	if (template === undefined)
		throw new UserError(
			`${placeOfList(list)}: ${list.name} has no statement.`,
			'Add one, such as: template void run<${type}>();',
		);
	return fillIn(list, template, fields);
}

/** Each distinct statement is compiled once, for every architecture that asks for it. */
export function unitsOf(list: DeclaredList, variants: Variant[]): Unit[] {
	const statements = Array.from(
		groupBy(
			variants.filter(({isOn}) => isOn),
			variant => statementOf(list, variant),
		),
		([statement, users]) => {
			const first = users[0]!;
			const rival = users.find(({flags}) => flags.join() !== first.flags.join());
			if (rival) {
				throw new UserError(
					`${rival.place}: these flags and those of ${first.place} would compile one symbol twice: ${statement}`,
					'Set a field that changes the statement, or give both the same flags.',
				);
			}
			const processors = users.some(({arch}) => arch === generic)
				? []
				: unique(users.map(({arch}) => arch)).sort();
			const {flags, shards, precision, fields} = first;
			const isSetApart = shards !== undefined || flags.length > 0;
			const parts = unique([
				...list.groupBy.map(name => fillIn(list, `\${${name}}`, fields)),
				...(isSetApart ? [precision] : []),
				...processors,
			]);
			return {statement, processors, flags, shards, label: [list.name, ...parts].join('/')};
		},
	);
	const labels = new Set<string>();
	return Array.from(
		groupBy(statements, ({statement: _, ...settings}) => JSON.stringify(settings)).values(),
		members => {
			const {processors, flags, shards, label: base} = members[0]!;
			let label = base;
			for (let copy = 2; labels.has(label); copy++) label = `${base}/${copy}`;
			labels.add(label);
			return {
				label,
				processors,
				flags,
				shards,
				statements: members.map(({statement}) => statement),
			};
		},
	);
}
