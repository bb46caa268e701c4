import test from 'ava';
import * as fc from 'fast-check';
import {reconcile} from '../../source/state/reconcile.ts';

/** An id's first letter is its group. */
const source = (ids, prologue = 'shared') => ({
	prologue,
	instances: ids.map(id => ({id, group: id[0]})),
});
const shard = (...ids) => ({name: 'shard', ids, isSpare: false});
const spare = (...ids) => ({name: 'spare', ids, isSpare: true});

function contents(files, sources, dropped = []) {
	const {shardFiles} = reconcile(files, sources, new Set(dropped));
	return shardFiles.map(({members}) => members.map(({instance}) => instance.id));
}

test('new instances go to spares, a group at a time, and disturb no shard', t => {
	const files = [shard('a1', 'b1'), spare(), spare()];
	t.deepEqual(contents(files, [source(['c1', 'a1', 'd1', 'b1', 'c2'])]), [
		['a1', 'b1'],
		['c1', 'c2'],
		['d1'],
	]);
});

test('a shard remembers a removed instance, and a spare does not', t => {
	const {shardFiles} = reconcile([shard('a1', 'b1'), spare('c1')], [source(['a1'])], new Set());
	t.deepEqual(
		shardFiles.map(({shardFile}) => shardFile.ids),
		[['a1', 'b1'], []],
	);
});

test('an instance that is turned off is in no file', t => {
	t.deepEqual(contents([shard('a1', 'b1')], [source(['a1', 'b1'])], ['a1']), [['b1']]);
});

test('a source whose prologue has changed leaves the shards that it shared', t => {
	const sources = [source(['a1']), source(['a2'], 'changed')];
	t.deepEqual(contents([shard('a1', 'a2'), spare()], sources), [['a1'], ['a2']]);
	t.deepEqual([...reconcile([shard('a1', 'a2')], sources, new Set()).unplaced], [sources[1]]);
});

test('every instance of a placed source is in one file, beside equal prologues only', async t => {
	const ids = fc.uniqueArray(fc.stringMatching(/^[a-d][1-4]$/), {maxLength: 6});
	const files = fc.array(fc.record({name: fc.constant('file'), ids, isSpare: fc.boolean()}));
	const property = fc.property(files, ids, fc.array(fc.nat(2)), (stored, listed, prologues) => {
		const sources = listed.map((id, index) => source([id], String(prologues[index])));
		const {shardFiles, unplaced} = reconcile(stored, sources, new Set());
		const placed = shardFiles.flatMap(({members}) => members.map(member => member.source));
		t.is(placed.length + unplaced.size, sources.length);
		t.is(new Set([...placed, ...unplaced]).size, sources.length);
		for (const {members} of shardFiles) {
			t.true(new Set(members.map(member => member.source.prologue)).size <= 1);
		}
	});
	await fc.assert(property, {seed: 1, numRuns: 200});
});
