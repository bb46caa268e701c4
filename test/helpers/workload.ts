const gigabyte = 2 ** 30;
export const roomy = jobs => ({jobs, memory: 4096 * gigabyte});

const plainJob = (kind, name, seconds) => ({
	kind,
	name,
	target: 'ops',
	seconds,
	bytes: 1,
	cpuSeconds: seconds,
	setupSeconds: 0,
	basis: 'measured',
	items: [],
});

/** One family with known costs: each row is `[shared seconds, seconds of each use, uses]`. */
export function workloadOf(rows, {setup = 10, others = [], rowBytes = 0.1 * gigabyte} = {}) {
	const source = {path: 'op.cpp', commands: []};
	const items = rows.flatMap(([shared, each, uses], index) => {
		const group = {key: `row${index}`, seconds: shared, bytes: rowBytes, basis: 'measured'};
		return Array.from({length: uses}, (_, use) => ({
			seconds: each,
			bytes: 0,
			group,
			source,
			list: 'tiles',
			instance: {id: `${use}/${index}`, site: String(use), index},
		}));
	});
	const family = {
		key: 'f',
		target: 'ops',
		swap: 'p',
		setup: {seconds: setup, bytes: 0.5 * gigabyte, basis: 'measured'},
		cores: 1,
		sources: [source],
		items,
		inactive: [],
		hasDropped: false,
		standIns: [],
		spare: plainJob('spare', 'spare', 0),
	};
	const seconds = rows.reduce((total, [shared, each, uses]) => total + shared + each * uses, setup);
	family.whole = [
		{
			...plainJob('whole', 'op.cpp', seconds),
			bytes: family.setup.bytes + rows.length * rowBytes,
			items,
			family,
			source,
		},
	];
	const target = {
		name: 'ops',
		families: [family],
		others: others.map((time, index) => plainJob('other', `other${index}`, time)),
	};
	const position = new Map([...family.whole, ...target.others].map((job, index) => [job, index]));
	return {
		targets: [target],
		families: [family],
		lists: [{name: 'tiles', items, sources: [source]}],
		position,
	};
}
