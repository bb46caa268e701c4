import test from 'ava';
import {Command} from 'commander';
import {projectOptions} from '../../source/commands/common.ts';
import {addCommonOptions} from '../../source/commands/options.ts';

function parse(...words) {
	const command = addCommonOptions(new Command())
		.exitOverride()
		.configureOutput({writeErr() {}});
	return projectOptions(command.parse(words, {from: 'user'}).opts());
}

const spellings = [
	[[], {}],
	[['-j', '8', '--memory', '1.5 GiB'], {jobs: 8, memory: 1.5 * 2 ** 30}],
	[['--jobs', 'AUTO', '--memory', 'auto'], {jobs: undefined, memory: undefined}],
	[
		['--shards', '8, a = 2', '--shards', 'dir/b.cpp:c=3'],
		{shards: 8, listShards: {a: 2, 'dir/b.cpp:c': 3}},
	],
	[['--shards', 'auto'], {shards: undefined, listShards: undefined}],
	[['--strategy', 'modulo'], {strategy: 'modulo', shards: undefined, listShards: undefined}],
	[['--arch', 'sm_80;9.0a', '--arch', 'amdgcnspirv'], {arch: ['80', '90a', 'amdgcnspirv']}],
	[['--arch', 'all', '--precision', 'ALL', '--set', 'none'], {arch: [], precision: [], set: []}],
	[['--precision', 'half,FP16,tf32'], {precision: ['f16', 'tf32']}],
	[['--only', '{a,b}/**', '--only', 'c d.cpp'], {only: ['{a,b}/**', 'c d.cpp']}],
	[['--generic-only', '--keep-nearest'], {genericOnly: ['*'], keepNearest: true}],
	[['--no-generic-only', '--no-keep-nearest'], {genericOnly: [], keepNearest: false}],
	[['--generic', 'gemm*,f16'], {genericOnly: ['gemm*', 'f16']}],
	[['--no-lean'], {lean: false}],
	[['--lean'], {lean: true}],
];
for (const [words, choices] of spellings) {
	test(`the choices of "${words.join(' ')}"`, t => {
		t.deepEqual(parse(...words).overrides, choices);
	});
}

test('presets add up, and none takes them back', t => {
	t.is(parse().presets, undefined);
	t.deepEqual(parse('--preset', 'quick,ci', '--preset', 'mine').presets, ['quick', 'ci', 'mine']);
	t.deepEqual(parse('--preset', 'none').presets, []);
});

const mistakes = [
	[['--jobs', '1.5'], /whole number from 1 to 100000, got 1\.5/],
	[['--shards', 'a='], /whole number/],
	[['--memory', '64'], /size with its unit/],
	[['--arch', 'mi300'], /such as gfx90a.*got mi300/],
	[['--set', 'a/b/c off'], /list\/key\/arch\/precision/],
];
for (const [words, message] of mistakes) {
	test(`"${words.join(' ')}" is refused with what was expected`, t => {
		t.throws(() => parse(...words), {message});
	});
}
