import test from 'ava';
import {ProgressTracker} from '../../source/actions/build/progress.ts';

const compiles = ['a', 'b', 'c', 'd', 'e'].map(name => ({
	name,
	job: {kind: 'shard', seconds: 100},
	command: {output: name},
}));

function tracking(didCompile = true) {
	const tracker = new ProgressTracker({all: compiles, compiles}, 0);
	return (elapsed, ...outputs) => {
		const running = outputs.map(output => ({output, peakBytes: 1, didCompile}));
		return tracker.update({finished: 0, total: 0, elapsed, bytes: 2, memory: [2], running}, 2);
	};
}

test('progress has the slot, start and length of every compile', t => {
	const at = tracking();
	at(0, 'a', 'b');
	const {done, running, waiting} = at(30, 'b', 'c');
	t.deepEqual(done, [{name: 'a', kind: 'shard', slot: 0, start: 0, seconds: 30}]);
	t.like(running, [
		{name: 'b', slot: 1, start: 0, elapsed: 30},
		{name: 'c', slot: 0, start: 30, elapsed: 0},
	]);
	t.deepEqual(
		waiting.map(({name}) => name),
		['d', 'e'],
	);
});

test('the time left follows the first compiles that finish', t => {
	const at = tracking();
	t.is(at(0, 'a', 'b').secondsLeft, 300);
	t.is(Math.round(at(20, 'c', 'd').secondsLeft), 44);
});

test('a compile that overruns lengthens the time left before it ends', t => {
	const at = tracking();
	at(0, 'a', 'b');
	t.true(at(300, 'a', 'b').secondsLeft > 550);
});

test('cache hits do not shorten the forecast of other compiles', t => {
	const at = tracking(false);
	at(0, 'a', 'b');
	t.is(at(1, 'c', 'd').secondsLeft, 200);
});
