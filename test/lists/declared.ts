import fs from 'node:fs';
import test from 'ava';
import {buildTest, makeProject} from '../helpers/project.ts';

const config = `lists:
  ffts:
    target: app
    prologue: '#include "fft.hpp"'
    statement: template int fft<\${type}, \${length}, \${threads}>();
    lookup: {type: int (*)(), value: '&fft<\${type}, \${length}, \${threads}>'}
    key: \${length}
    defaults: {threads: 64}
    groupBy: precision
    matrix:
      - value: [{precision: single, type: float}, {precision: FP64, type: double}]
        length: [8, 16]
      - {value: {precision: single, type: float}, length: [16, 32]}
    exclude: [{precision: f64, length: 16}]
    overrides:
      - {precision: f64, set: {threads: 32}, flags: -DEXTRA=1}
`;

const files = {
	'shard-tui.config.yaml': config,
	'fft.hpp':
		'#pragma once\n#ifndef EXTRA\n#define EXTRA 0\n#endif\ntemplate <class Value, int Length, int Threads> int fft() { return Threads + EXTRA; }\n',
	'main.cpp': `#include <cstdio>
#include "ffts.hpp"
int main() {
  std::vector<ffts_entry> entries;
  register_ffts(entries);
  for (auto& entry : entries) std::printf("%s/%s=%d ", entry.key, entry.precision, entry.value());
  std::printf("%d %d", find_ffts("16", "f32", "gfx942:xnack-") != nullptr, find_ffts("16", "f64", "generic") != nullptr);
}
`,
	'CMakeLists.txt':
		'cmake_minimum_required(VERSION 3.20)\nproject(ffts CXX)\ninclude_directories(.)\nadd_executable(app main.cpp)\n',
};

buildTest(
	'a declared list registers in order, with its overrides and flags, and precision never falls back',
	async t => {
		const project = await makeProject(t, files).configure();
		await project.run('build');
		t.is(await project.output(), '8/f32=64 16/f32=64 8/f64=33 32/f32=64 1 0');
		t.deepEqual(await project.compiled(), []);

		await project.run(
			'build',
			'--set',
			'ffts/16/generic/sp off',
			'--set',
			'ffts/8/generic/f32 threads=128 shards=1',
		);
		t.is(await project.output(), '8/f32=128 8/f64=33 32/f32=64 0 0');
	},
);

buildTest('generating is a build step, which stops with the fix where it cannot run', async t => {
	const project = await makeProject(t, files).configure();
	await project.run('build', '--shards', '3');
	t.is(project.generated().filter(name => name.includes('.shard')).length, 3);
	project.edit('shard-tui.config.yaml', '[16, 32]', '[16, 32, 64]');
	const {stdout} = await project.ninja();
	t.notRegex(stdout, /Re-running CMake/);
	t.regex(await project.output(), / 64\/f32=64 /);

	fs.rmSync(project.at('build/shard-tui/build-step.mjs'));
	project.edit('shard-tui.config.yaml', ', 64]', ']');
	await t.throwsAsync(project.ninja(), {message: /cannot generate the lists/});
	await project.run('build');
	t.notRegex(await project.output(), / 64\/f32/);
});

buildTest(
	'a statement that spans lines, or that another one repeats after extern, is verified once',
	async t => {
		const statements = [
			'template int fft<float, 1, 1>();',
			'extern template int fft<float, 1, 1>(); template int fft<float, 2, 1>();',
			'template int\n  fft<float, 3, 1>();',
		];
		const rows = statements.map((statement, part) => ({statement, part}));
		const lists = {ffts: {target: 'app', prologue: '#include "fft.hpp"', rows}};
		const project = await makeProject(t, {
			...files,
			'main.cpp': 'int main() {}\n',
			'shard-tui.config.yaml': JSON.stringify({lists}),
		}).configure();
		t.regex((await project.run('build', '--shards', '3')).stdout, /Verified 3 instances/);
	},
);

const mistakes = {
	'two rules for one key': [
		'      - {key: 8, set: {threads: 1}}\n',
		/yaml:17: this rule and the one at .*yaml:16 both set ffts\/8\/generic\/f64/,
	],
	'a rule that matches no row': ['      - {key: 99, off: true}\n', /yaml:17: no row of ffts/],
	'an unknown field': [
		'      - {arch: sm_90, set: {thread: 1}}\n',
		/yaml:17: ffts has no field thread/,
	],
	'flags that would compile a symbol twice': [
		'      - {arch: gfx90a, precision: f32, flags: -O1}\n',
		/yaml:17: .* compiled twice/,
	],
	'a misspelt option': [
		'      - {of: true}\n',
		/yaml:17: there is no option lists.ffts.overrides.1.of/,
	],
};
for (const [name, [rule, message]] of Object.entries(mistakes)) {
	test(`${name} is an error with its line`, async t => {
		const {exitCode, stderr} = await makeProject(t, {
			...files,
			'shard-tui.config.yaml': config + rule,
		}).attempt('list');
		t.is(exitCode, 2);
		t.regex(stderr, message);
	});
}
