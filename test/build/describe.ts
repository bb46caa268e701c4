import test from 'ava';
import {surpriseLines} from '../../source/actions/build/describe.ts';

const shards = (...times) =>
	times.map((seconds, index) => ({
		name: `shard${index}`,
		instances: 8,
		seconds,
		predictedSeconds: 50,
	}));

test('a shard that overruns its neighbours points to --trace', t => {
	t.regex(
		surpriseLines({jobs: shards(100, 320)})[0],
		/^shard1 overran the others 3\.2x; build --trace/,
	);
	t.deepEqual(surpriseLines({jobs: shards(300, 320)}), []);
	t.deepEqual(surpriseLines({jobs: shards(100, 320), trace: {}}), []);
});
