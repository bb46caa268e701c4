import test from 'ava';
import {describeBasis, memoryOverTime} from '../../source/plan/explain.ts';
import {forecast} from '../../source/plan/simulate.ts';
import {familyOf, markTimed, plainJob, roomy, workloadFrom} from '../helpers/workload.ts';

const simulate = (others, jobs, options) =>
	forecast(workloadFrom([], {others, ...options}), new Map(), roomy(jobs));
const startsOf = ({schedule}) =>
	Object.fromEntries(schedule.map(({job, start}) => [job.name, start]));

test('a job that waits for its pool lets a later one pass', t => {
	const others = [
		plainJob('a', 10, {pool: 'one'}),
		plainJob('b', 10, {pool: 'one'}),
		plainJob('c', 4),
		plainJob('d', 4),
	];
	t.deepEqual(startsOf(simulate(others, 2, {pools: {one: 1}})), {a: 0, b: 10, c: 0, d: 4});
});

test('compiles wait for their generator, and a link for its compiles', t => {
	const step = (name, seconds) => plainJob(name, seconds, {kind: 'step', target: name});
	const others = [plainJob('a', 10), plainJob('b', 6), plainJob('free', 1, {target: 'tool'})];
	const result = simulate(others, 4, {
		steps: [step('link', 2), step('generate', 5)],
		needs: {ops: ['generate'], link: ['ops']},
	});
	t.deepEqual(startsOf(result), {generate: 0, free: 0, a: 5, b: 5, link: 15});
	t.is(result.wallSeconds, 17);
});

test('targets that need each other still run', t => {
	const others = [plainJob('a', 3, {target: 'x'}), plainJob('b', 4, {target: 'y'})];
	t.is(simulate(others, 1, {needs: {x: ['y'], y: ['x']}}).wallSeconds, 7);
});

test('memory over time follows the running jobs', t => {
	const others = [plainJob('a', 10, {bytes: 100}), plainJob('b', 4.9, {bytes: 30})];
	t.deepEqual(memoryOverTime(simulate(others, 2), 4), [130, 130, 100, 100]);
});

test('a split of a timed file is not called measured', t => {
	const family = familyOf([
		[5, 1, 1],
		[5, 1, 1],
	]);
	markTimed(family, family.items, 22);
	const basisOf = shards =>
		describeBasis(forecast(workloadFrom([family]), new Map([[family, shards]]), roomy(2)));
	t.is(basisOf([family.items.toReversed()]), 'measured');
	t.is(basisOf(family.items.map(item => [item])), 'learned');
});
