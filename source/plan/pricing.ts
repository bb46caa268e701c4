import {type Evidence, rowKey} from '../cost/guess.ts';
import {emptyShardName, standInName} from '../cost/keys.ts';
import {type CostModel, type FamilyModel, ownCost} from '../cost/model.ts';
import {defaultHostShare, guessLeanFactor, type Scale, scaleOf} from '../cost/passes.ts';
import type {Cost, Estimate} from '../cost/types.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Instance} from '../model/instance.ts';
import type {Family, Group, Item, Job, Load, Timed, Timing} from './types.ts';

/** How a file is compiled, and what is known about it beforehand. */
export type Setting = Evidence & {isLean: boolean; target: string; pool: string | undefined};

const costKinds = {other: 'file', 'stand-in': 'standIn', spare: 'empty'} as const;

/** A compile that holds no instances. */
export function fileJob(
	kind: keyof typeof costKinds,
	name: string,
	setting: Setting,
	model: CostModel,
): Job {
	const costNames = {other: name, 'stand-in': standInName(name), spare: emptyShardName};
	const {plain, lean} = model.file(costNames[kind], costKinds[kind], setting);
	const {toolchain, isLean, target, pool} = setting;
	const scale = scaleOf(toolchain, defaultHostShare, kind === 'other' ? guessLeanFactor() : 1);
	const timing = ({seconds, basis, doubt}: Estimate, factor: number): Timing => ({
		seconds: seconds * factor,
		cpuSeconds: seconds * factor * scale.cores,
		basis,
		doubt,
	});
	const withoutLean = timing(plain, scale.plainTime);
	const {seconds, cpuSeconds, basis, doubt} = isLean ? timing(lean, scale.leanTime) : withoutLean;
	return {
		kind,
		name,
		target,
		pool,
		seconds,
		cpuSeconds,
		basis,
		doubt,
		bytes: (isLean ? lean : plain).bytes * scale.memory,
		setupSeconds: 0,
		withoutLean: isLean ? withoutLean : undefined,
		items: [],
	};
}

export type FamilyPrices = Pick<Family, 'setup' | 'cores' | 'leanFactor' | 'timed'> & {
	itemOf: (instance: Instance, source: BuiltSource, list: string) => Item;
};

/** A family's costs, as they are for the architectures, threads and host pass of the build. */
export function priceFamily(first: BuiltSource, setting: Setting, model: CostModel): FamilyPrices {
	const costs = model.family(first, setting);
	const scale = scaleOf(setting.toolchain, costs.hostShare, costs.leanFactor);
	const time = setting.isLean ? costs.leanFactor * scale.leanTime : scale.plainTime;
	const scaled = ({seconds, bytes, basis, doubt}: Estimate, key: string): Group => ({
		seconds: seconds * time,
		bytes: bytes * scale.memory,
		basis,
		doubt,
		key,
	});

	const shared = new Map<string, Group>();
	const rows = new Map<string, {shares: Item['shares']; usual: Estimate}>();
	function priceRow(instance: Instance, source: BuiltSource) {
		const traits = model.traits(instance, source);
		const share = (kind: 'template' | 'shape' | 'group'): Group => {
			const key = traits.keys[kind];
			return shared.getOrInsertComputed(key, () => scaled(costs.term(kind, instance, traits), key));
		};
		const shares: Item['shares'] = [share('template'), share('shape'), share('group')];
		return {shares, usual: costs.term('instance', instance, traits)};
	}

	return {
		setup: scaled(costs.setup, 'set-up'),
		cores: scale.cores,
		leanFactor: time / scale.plainTime,
		timed: timedCompiles(costs, scale, setting.isLean),
		itemOf(instance, source, list) {
			const {shares, usual} = rows.getOrInsertComputed(rowKey(instance), () =>
				priceRow(instance, source),
			);
			const [seconds, bytes] = ownCost(costs.known, instance, usual);
			const group = shares[2];
			return {
				seconds: seconds * time,
				bytes: bytes * scale.memory,
				instance,
				source,
				list,
				group,
				shares,
			};
		},
	};
}

function timedCompiles({known}: FamilyModel, scale: Scale, isLean: boolean): Map<string, Timed> {
	const timed = new Map<string, Timed>();
	const record = (compiles: Record<string, Cost>, time: number, role: keyof Timed): void => {
		for (const [fingerprint, [seconds, bytes]] of Object.entries(compiles)) {
			const load: Load = {seconds: seconds * time, bytes: bytes * scale.memory};
			timed.getOrInsertComputed(fingerprint, () => ({}))[role] = load;
		}
	};
	record(known?.compiles ?? {}, scale.plainTime, isLean ? 'withoutLean' : 'asPlanned');
	if (isLean) record(known?.leanCompiles ?? {}, scale.leanTime, 'asPlanned');
	return timed;
}
