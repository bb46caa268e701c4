import {fingerprintOf} from '../../source/cost/certainty.ts';
import {shardJob} from '../../source/plan/jobs.ts';
import {listsOf} from '../../source/plan/lists.ts';

export const gigabyte = 2 ** 30;
export const roomy = jobs => ({jobs, memory: 4096 * gigabyte});

const learned = {basis: 'learned', doubt: 0.15};
const shared = (key, seconds, bytes = 0) => ({key, seconds, bytes, ...learned});

export const plainJob = (
	name,
	seconds,
	{kind = 'other', target = 'ops', bytes = 1, pool} = {},
) => ({
	kind,
	name,
	target,
	pool,
	seconds,
	bytes,
	cpuSeconds: seconds,
	setupSeconds: 0,
	items: [],
	...learned,
});

/**
 * A family with known costs. Each row is `[shared seconds, seconds of each use, uses, template]`.
 * With `files`, the uses are dealt over that many siblings.
 */
export function familyOf(rows, options = {}) {
	const {name = 'tiles', target = 'ops', setup = 10, rowBytes = 0.1 * gigabyte} = options;
	const {files = 1, templateSeconds = 0, pool} = options;
	const sources = Array.from({length: files}, (_, file) => ({
		path: `${name}${file}.cpp`,
		commands: [],
	}));
	const templates = [0, 1].map(index => shared(`template ${index}`, templateSeconds));
	const items = rows.flatMap(([seconds, each, uses, template = 0], index) => {
		const group = shared(`row${index}`, seconds, rowBytes);
		const shares = [templates[template], shared(`shape${index}`, 0), group];
		return Array.from({length: uses}, (_, use) => ({
			seconds: each,
			bytes: 0,
			group,
			shares,
			source: sources[use % files],
			list: name,
			instance: {id: `${name}/${use}/${index}`, site: String(use), index},
		}));
	});
	const family = {
		key: name,
		target,
		swap: target,
		pool,
		isMerged: false,
		setup: shared('set-up', setup, 0.5 * gigabyte),
		cores: 1,
		leanFactor: 1,
		timed: new Map(),
		sources,
		items,
		inactive: [],
		hasDropped: false,
		standIns: [],
		spare: plainJob('spare', 0, {kind: 'spare', target, pool}),
	};
	family.whole = sources.map(source => {
		const own = items.filter(item => item.source === source);
		return {...shardJob(family, own), kind: 'whole', name: source.path, source};
	});
	return family;
}

/** Records that a compile of these items ran. */
export function markTimed(family, items, seconds) {
	const fingerprint = fingerprintOf(items.map(item => item.instance.id));
	family.timed.set(fingerprint, {asPlanned: {seconds, bytes: gigabyte}});
}

export function workloadFrom(families, {others = [], pools = {}, steps = [], needs = {}} = {}) {
	const members = [...families, ...others];
	const targets = [...new Set(members.map(({target}) => target))].map(name => ({
		name,
		pool: members.find(({target}) => target === name).pool,
		families: families.filter(({target}) => target === name),
		others: others.filter(({target}) => target === name),
		swapSteps: [],
	}));
	const own = [...families.flatMap(family => family.whole), ...others];
	return {
		targets,
		families,
		lists: listsOf(families),
		position: new Map(own.map((job, index) => [job, index])),
		pools: new Map(Object.entries(pools)),
		steps,
		needs: new Map(Object.entries(needs)),
	};
}

/** One family, and other compiles of the given seconds. */
export const workloadOf = (rows, {others = [], ...options} = {}) =>
	workloadFrom([familyOf(rows, options)], {
		others: others.map((seconds, index) => plainJob(`other${index}`, seconds)),
	});
