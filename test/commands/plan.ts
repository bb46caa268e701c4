import test from 'ava';
import {gainLines} from '../../source/commands/text/plan.ts';
import {buildTest, configured} from '../helpers/project.ts';

const isClose = (a, b) => Math.abs(a - b) < 0.01;

buildTest("the project's own build is the baseline before and after a write", async t => {
	const project = await configured(t);
	const choices = ['--jobs', '8', '--shards', '4'];
	const before = await project.json('plan', ...choices);
	const gained = Object.values(before.gains).reduce((total, seconds) => total + seconds);
	t.true(isClose(before.unshardedWallSeconds - gained, before.wallSeconds));
	t.true(before.range.low < before.wallSeconds && before.wallSeconds < before.range.high);
	t.true(before.price.reconfigureSeconds > 0);
	t.is(before.shards.length, 4);
	t.true(before.otherJobs.some(({name}) => name === 'src/other.cpp'));

	const {stdout} = await project.run('write', ...choices);
	t.regex(stdout, /wall time +CPU time +peak memory.*\n.*the project's own\n.*with 4 shards\n/);
	t.regex(stdout, /\nNext: shard-tui build[^\n]*$/);
	const after = await project.json('plan');
	t.true(isClose(after.unshardedWallSeconds, before.unshardedWallSeconds));
	t.true(isClose(after.wallSeconds, before.wallSeconds));
	t.is(after.price.reconfigureSeconds, 0);
});

test('a gain is given by its sources, and a loss is called one', t => {
	const none = {lean: 0, turnedOff: 0, merging: 0, splitting: 0, memory: 0};
	const describe = (wallSeconds, gains) =>
		gainLines({baselineSeconds: 100, wallSeconds, gains: {...none, ...gains}}).map(
			line => line.text ?? line,
		);
	t.deepEqual(describe(50, {merging: 40, lean: 15, memory: -5}), [
		'The plan saves 50s (2.0x as fast):',
		'  40s saved by merging files',
		'  15s saved by the lean host pass',
		'  5.0s lost to keeping to the memory budget',
	]);
	t.is(describe(120, {splitting: -20})[0], 'The plan takes 20s longer:');
	t.deepEqual(describe(100, {}), ['The plan saves no time.']);
});
