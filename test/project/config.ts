import fs from 'node:fs';
import test from 'ava';
import {listPresets} from '../../source/project/config/presets.ts';
import {resolveConfig} from '../../source/project/config/resolve.ts';
import {detectMachine} from '../../source/project/machine.ts';
import {buildTest, configured, makeProject, sample} from '../helpers/project.ts';
import {cli} from '../helpers/tools.ts';

const choices = (t, text, name = 'shard-tui.config.yaml') =>
	resolveConfig(makeProject(t, {[name]: text}).root, []).choices;

test('a config as people type and save it means the same', t => {
	const clean = choices(
		t,
		'memory: 64G\nprecision: [f16, f32]\narch: [gfx90a, "80"]\nlistShards:\n  tiles: 4\n',
	);
	t.like(clean, {
		memory: 64 * 2 ** 30,
		precision: ['f16', 'f32'],
		arch: ['gfx90a', '80'],
		listShards: {tiles: 4},
	});
	t.deepEqual(
		choices(
			t,
			'\uFEFFmemory: 64 GiB\r\nprecision: FP16; float\r\narch: GFX90A,sm_80,\r\nlistShards:\r\n\ttiles: "4"\r\n',
		),
		clean,
	);
	t.deepEqual(
		choices(
			t,
			Buffer.from(
				'# café\nmemory: 64gb\nprecision: [half, fp32,]\narch: [gfx90a, 80]\nlistShards: {tiles: 4}\n',
				'latin1',
			),
		),
		clean,
	);
	t.deepEqual(
		choices(
			t,
			'\uFEFF{\n\t"memory": "64G",\n\t"precision": "f16,f32",\n\t"arch": ["gfx90a", 80],\n\t"listShards": {"tiles": 4},\n}',
			'shard-tui.config.json',
		),
		clean,
	);
});

test('a version may be quoted, and only a higher one is called newer', t => {
	t.deepEqual(choices(t, 'version: "1"\njobs: 2\n'), {jobs: 2});
	t.regex(t.throws(() => choices(t, 'version: 2\n')).fix, /newer/);
	t.regex(t.throws(() => choices(t, 'version: one\n')).fix, /^Expected 1/);
});

test('switches take the spellings of CMake, and newer architectures and precisions', t => {
	t.deepEqual(
		choices(t, 'lean: OFF\ngenericOnly: yes\narch: gfx950;amdgcnspirv\nprecision: TF32\n'),
		{lean: false, genericOnly: ['*'], arch: ['gfx950', 'amdgcnspirv'], precision: ['tf32']},
	);
	t.deepEqual(choices(t, 'genericOnly: "false"\n'), {genericOnly: []});
});

const mistakes = {
	'an unknown option': [['list'], 'jobs: 2\nshrads: 4\n', /yaml:2: there is no option shrads/],
	'a size without a unit': [
		['list'],
		'\nmemory: 64\n',
		/yaml:2: bad value for memory.\n.*such as 64G/,
	],
	'broken syntax': [['list'], 'only: [a\n', /yaml:2: /],
	'an unknown preset': [['list', '--preset', 'fast'], '', /no preset fast.\nUse one of: .*quick/],
	'a bad count': [['plan', '--shards', '0'], '', /whole number from 1/],
	'an unknown list': [['plan', '--shards', 'tile=2'], '', /no list tile .*\nDid you mean tiles/],
	'an unknown precision': [['plan', '--precision', 'f12'], '', /some of .*f16/],
	'a glob that matches nothing': [['plan', '--only', 'nothing'], '', /No file in .* matches/],
	'an unknown command': [['biuld'], '', /no command biuld/],
	'no build directory': [['build'], '', /no configured build directory.*\n.*cmake -G Ninja/],
	'no terminal': [[], '', /needs a terminal/],
};
for (const [name, [arguments_, config, message]] of Object.entries(mistakes)) {
	test(`${name} gives one message, exit code 2 and no stack`, async t => {
		const files = {...sample, 'shard-tui.config.yaml': config};
		const project = makeProject(t, files);
		const {exitCode, stderr} = await project.attempt(...arguments_);
		t.regex(stderr, message);
		t.true(stderr.split('\n').length <= 2);
		t.deepEqual([exitCode, project.snapshot(), fs.existsSync(project.build)], [2, files, false]);
	});
}

buildTest('a missing tool is named', async t => {
	const project = await configured(t);
	project.edit('build/CMakeCache.txt', /(CMAKE_MAKE_PROGRAM:\w+=).*/, '$1/missing/ninja');
	t.like(await project.attempt('build'), {
		exitCode: 2,
		stderr:
			'shard-tui: Cannot run /missing/ninja.\nInstall it and put it on PATH, or configure the build directory again.',
	});
	t.regex(
		(
			await project.exec(process.execPath, [cli, 'demo', 'new'], {
				reject: false,
				env: {PATH: '/missing'},
			})
		).stderr,
		/Cannot run ninja/,
	);
});

test("a project is detected, purposes combine with it, and a team's preset extends them", t => {
	const {root} = makeProject(t, {
		'include/ck/ck.hpp': '',
		'.shard-tui/presets/team.yaml': 'extends: [quick, low-memory]\njobs: 3\n',
	});
	t.like(resolveConfig(root, ['team']), {
		presets: ['composable-kernel', 'quick', 'low-memory', 'team'],
		choices: {jobs: 3, genericOnly: ['*'], memory: 6 * 2 ** 30},
	});
	t.is(listPresets(root).filter(({config}) => config.detect).length, 4);
});

test('a config is never executed', async t => {
	const script = 'require("fs").writeFileSync("ran", "")';
	const project = makeProject(t, {
		'shard-tui.config.js': script,
		'.config/config.js': script,
		'.config/config.cjs': script,
		'shard-tui.config.yaml': 'jobs: 2\n',
	});
	await project.run('list');
	t.false(fs.existsSync(project.at('ran')));
});

test('init writes a config that loads, and never replaces one', async t => {
	const project = makeProject(t);
	await project.run('init');
	t.regex(project.read('shard-tui.config.yaml'), /8 instances in 2 files/);
	t.is((await project.json('list')).sources.length, 2);
	t.regex((await project.attempt('init')).stderr, /already exists/);
});

test('cgroup limits bound the default jobs and memory', t => {
	const v2 = makeProject(t, {
		'proc/self/cgroup': '0::/a/b\n',
		'sys/fs/cgroup/a/memory.max': '1000\n',
		'sys/fs/cgroup/a/b/memory.max': 'max\n',
		'sys/fs/cgroup/a/b/cpu.max': '50000 100000\n',
	});
	const v1 = makeProject(t, {
		'proc/self/cgroup': '4:memory:/\n',
		'sys/fs/cgroup/memory/memory.limit_in_bytes': '2000\n',
	});
	t.deepEqual(detectMachine(v2.root), {jobs: 1, memory: 1000});
	t.is(detectMachine(v1.root).memory, 2000);
});
