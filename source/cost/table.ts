import {uniqueBy} from '../support/collections.ts';
import {fingerprintOf} from './certainty.ts';
import type {Term} from './regression.ts';
import type {Member, Terms} from './terms.ts';
import type {Cost, FamilyCosts, Observation, SharedCosts} from './types.ts';

type MemberCosts = Pick<FamilyCosts, 'groups' | 'shared' | 'sites' | 'instances'>;

/** The fitted terms of these members, as a cost table holds them. */
export function costsOfMembers(
	members: Member[],
	costOf: (pick: (terms: Terms) => Term | Term[]) => Cost,
): MemberCosts {
	const shared = (['template', 'shape'] as const).flatMap(kind =>
		uniqueBy(members, ({traits}) => traits.keys[kind]).map((member): [string, SharedCosts] => [
			member.traits.keys[kind],
			{kernel: member.instance.kernel, kind, cost: costOf(terms => terms.of(kind, member))},
		]),
	);
	const groups = uniqueBy(members, ({instance}) => instance.group).map(member => [
		member.instance.group,
		{
			kernel: member.instance.kernel,
			group: costOf(terms => terms.of('group', member)),
			instance: costOf(terms => terms.of('instance', member)),
		},
	]);
	const called = members.filter(({traits}) => traits.kind !== 'merged');
	const sites = uniqueBy(called, ({instance}) => instance.site).map(member => [
		member.instance.site,
		costOf(terms => terms.site(member)),
	]);
	const instances = members.map(member => [member.instance.id, costOf(terms => terms.own(member))]);
	return {
		shared: Object.fromEntries(shared),
		groups: Object.fromEntries(groups),
		sites: Object.fromEntries(sites),
		instances: Object.fromEntries(instances),
	};
}

/** The compiles among these observations, as a cost table holds them. */
export function compilesIn(
	observations: Observation[],
): Required<Pick<FamilyCosts, 'compiles' | 'leanCompiles'>> {
	const compiles = (areLean: boolean): Record<string, Cost> =>
		Object.fromEntries(
			observations
				.filter(({isPart, isLean = false}) => !isPart && isLean === areLean)
				.map(({ids, seconds, bytes = 0}) => [fingerprintOf(ids), [seconds, bytes]]),
		);
	return {compiles: compiles(false), leanCompiles: compiles(true)};
}
