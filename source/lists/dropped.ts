import picomatch from 'picomatch';
import type {Choices, GenericRule} from '../model/choices.ts';
import type {Instance} from '../model/instance.ts';
import {cached} from '../support/collections.ts';
import {precisionsOf} from './precision.ts';
import type {BuiltSource} from './sources.ts';
import type {GenericChoice} from './types.ts';

export type Dropped = {
	ids: Set<string>;
	/** Calls that were to be reduced but have no generic row, and so keep every row. */
	withoutGeneric: GenericChoice[];
};

const genericChoices = new WeakMap<BuiltSource, GenericChoice[]>();

/** The instances that the user's choices turn off. Only a dispatcher can drop one and still define its function. */
export function findDropped(
	sources: BuiltSource[],
	{precision = [], genericOnly = []}: Choices,
	rule: GenericRule,
): Dropped {
	const dropped: Dropped = {ids: new Set(), withoutGeneric: []};
	if (precision.length === 0 && genericOnly.length === 0) return dropped;
	const isChosen = genericOnly.length > 0 ? picomatch(genericOnly) : () => false;

	for (const source of sources.filter(({format}) => format.canDropInstances)) {
		const isReduced = (instance: Instance): boolean =>
			[
				instance.list,
				source.commands[0]?.target ?? instance.list,
				...precisionsOf(source, instance),
			].some(name => isChosen(name));
		for (const instance of precision.length > 0 ? source.instances : []) {
			const named = precisionsOf(source, instance);
			if (named.length > 0 && !named.some(name => precision.includes(name)))
				dropped.ids.add(instance.id);
		}
		if (genericOnly.length === 0 || !source.instances.some(isReduced)) continue;
		for (const choice of cached(genericChoices, source, () => source.findGeneric?.(rule) ?? [])) {
			const reducible = choice.instances.filter(
				instance => isReduced(instance) && !dropped.ids.has(instance.id),
			);
			if (reducible.length <= 1) continue;
			// A generic row of another precision cannot stand in for these.
			if (!choice.generic || !reducible.includes(choice.generic))
				dropped.withoutGeneric.push(choice);
			else for (const {id} of reducible) if (id !== choice.generic.id) dropped.ids.add(id);
		}
	}
	return dropped;
}
