import picomatch from 'picomatch';
import type {Choices, GenericRule} from '../model/choices.ts';
import type {Instance} from '../model/instance.ts';
import type {Precision} from '../model/precision.ts';
import {groupBy} from '../support/collections.ts';
import {precisionsOf} from './precision.ts';
import type {BuiltSource} from './sources.ts';
import type {GenericChoice} from './types.ts';

export type Dropped = {
	ids: Set<string>;
	/** Calls that were to be reduced but have no generic row, and so keep every row. */
	withoutGeneric: GenericChoice[];
	/** Calls without a generic row that keep only their nearest one. */
	reducedToNearest: GenericChoice[];
	/** Kept under a choice of precisions, because their types name none. */
	unclear: Instance[];
	/** A choice would turn these off, but their format or their list cannot. */
	fixed: Instance[];
	/** Precisions that were chosen, but that no instance has. */
	absent: Precision[];
};

type Selection = Pick<Choices, 'precision' | 'genericOnly' | 'keepNearest'>;

/** The instances that the user's choices turn off, and where those choices have no effect. */
export function findDropped(
	sources: BuiltSource[],
	choices: Selection,
	rule: GenericRule,
): Dropped {
	const {precision = [], genericOnly = []} = choices;
	const dropped: Dropped = {
		ids: new Set(),
		withoutGeneric: [],
		reducedToNearest: [],
		unclear: [],
		fixed: [],
		absent: precision.filter(name => !sources.some(source => hasPrecision(source, name))),
	};
	if (precision.length === 0 && genericOnly.length === 0) return dropped;

	const isChosen = genericOnly.length > 0 ? picomatch(genericOnly) : undefined;
	for (const source of sources) {
		const unwanted = new Set(findOtherPrecisions(source, precision, dropped));
		const reducible = isChosen ? findReducible(source, isChosen, unwanted, rule) : [];
		for (const choice of reducible) {
			for (const instance of reduce(choice, choices, dropped)) unwanted.add(instance);
		}
		turnOff(source, unwanted, dropped);
	}
	return dropped;
}

const hasPrecision = (source: BuiltSource, precision: Precision): boolean =>
	source.instances.some(
		instance => instance.isActive && precisionsOf(source, instance).includes(precision),
	);

function findOtherPrecisions(
	source: BuiltSource,
	chosen: Precision[],
	{unclear}: Dropped,
): Instance[] {
	if (chosen.length === 0) return [];
	return source.instances.filter(instance => {
		const named = precisionsOf(source, instance);
		if (named.length === 0 && instance.isActive) unclear.push(instance);
		return named.length > 0 && !named.some(name => chosen.includes(name));
	});
}

/** A call, and those of its rows among which one is to stay. */
type Reducible = {choice: GenericChoice; rows: Instance[]};

const genericChoices = new WeakMap<Instance[], GenericChoice[]>();

function findReducible(
	source: BuiltSource,
	isChosen: (name: string) => boolean,
	unwanted: ReadonlySet<Instance>,
	rule: GenericRule,
): Reducible[] {
	const target = source.commands[0]?.target;
	const isReduced = (instance: Instance): boolean =>
		!unwanted.has(instance) &&
		(isChosen(instance.list) ||
			(target !== undefined && isChosen(target)) ||
			precisionsOf(source, instance).some(name => isChosen(name)));
	if (!source.findGeneric || !source.instances.some(isReduced)) return [];
	return genericChoices
		.getOrInsertComputed(source.instances, () => source.findGeneric?.(rule) ?? [])
		.map(choice => ({choice, rows: choice.instances.filter(isReduced)}))
		.filter(({rows}) => rows.length > 1);
}

/** The rows that go. A generic row of another precision cannot stand in for these. */
function reduce({choice, rows}: Reducible, {keepNearest}: Selection, dropped: Dropped): Instance[] {
	const kept = choice.generic ?? (keepNearest ? choice.nearest : undefined);
	if (!kept || !rows.includes(kept)) {
		dropped.withoutGeneric.push(choice);
		return [];
	}
	if (!choice.generic) dropped.reducedToNearest.push(choice);
	return rows.filter(({id}) => id !== kept.id);
}

/** Rows of one id go together or not at all, and so do those that depend on their whole call. */
function turnOff(source: BuiltSource, unwanted: ReadonlySet<Instance>, dropped: Dropped): void {
	if (unwanted.size === 0) return;
	const units = groupBy(source.instances, ({id, site, dropsWithSite}) =>
		dropsWithSite ? site : id,
	);
	for (const unit of units.values()) {
		const canGo = source.format.canDropInstances && unit.every(instance => unwanted.has(instance));
		for (const instance of unit.filter(member => unwanted.has(member))) {
			if (canGo) dropped.ids.add(instance.id);
			else if (instance.isActive) dropped.fixed.push(instance);
		}
	}
}
