import fs from 'node:fs';
import test from 'ava';
import {readBuildGraph} from '../../source/project/build-graph.ts';
import {readCompileCommands} from '../../source/project/compile-commands.ts';
import {locate} from '../../source/project/locate.ts';
import {makeProject} from '../helpers/project.ts';
import {newer, testWith} from '../helpers/tools.ts';

const lists = `cmake_minimum_required(VERSION 3.28)
project(p CXX)
set(CMAKE_CXX_STANDARD 20)
set_property(GLOBAL APPEND PROPERTY JOB_POOLS big=2 one=1)
add_custom_command(OUTPUT made.hpp COMMAND touch made.hpp)
add_library(my.lib a.cpp "with space/b.cpp" made.hpp)
target_compile_options(my.lib PRIVATE @\${CMAKE_SOURCE_DIR}/outer.rsp)
set_property(TARGET my.lib PROPERTY JOB_POOL_COMPILE big)
set_source_files_properties(a.cpp PROPERTIES JOB_POOL_COMPILE one)
add_custom_target(inner ALL COMMAND \${CMAKE_COMMAND} --build elsewhere)
add_custom_target(unasked COMMAND true)
`;

testWith(
	newer('cmake'),
	'ninja',
	'clang++-19',
)(
	'commands and steps are read through module maps, response files and short directories',
	async t => {
		const project = makeProject(t, {
			'CMakeLists.txt': lists,
			'a.cpp': '',
			'with space/b.cpp': '',
			'outer.rsp': '"-DNAME=a b"\n@../inner.rsp\n',
			'inner.rsp': '-I/deep',
		});
		const settings = ['-DCMAKE_CXX_COMPILER=clang++-19', '-DCMAKE_INTERMEDIATE_DIR_STRATEGY=SHORT'];
		await project.configure([...settings, '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON'], newer('cmake'));
		const {build} = locate({build: project.build});
		const commands = readCompileCommands(build);
		const [a, b] = commands;
		t.deepEqual(
			commands.map(({target}) => target),
			['my.lib', 'my.lib'],
		);
		t.is(a.flags, b.flags);
		t.is(b.moduleMap, `${project.build}/${b.output}.modmap`);
		t.is(a.flags.definitions.get('NAME'), 'a b');
		t.deepEqual(a.flags.includeDirectories, ['/deep']);

		fs.rmSync(project.at('build/compile_commands.json'));
		const fromNinja = readCompileCommands(build);
		t.deepEqual(
			fromNinja.map(({output}) => output),
			[a.output, b.output],
		);
		t.is(fromNinja[0].flags, fromNinja[1].flags);

		const {steps, pools, poolOf} = readBuildGraph(project.build);
		const stepOf = output => steps.find(step => step.output === output);
		t.deepEqual(
			commands.map(({output}) => pools.get(poolOf(output))),
			[1, 2],
		);
		t.like(stepOf('libmy.lib.a'), {kind: 'link', target: 'my.lib', chain: 1});
		t.like(stepOf(a.output), {kind: 'compile', chain: 2});
		t.true(stepOf(a.output).needs.includes(stepOf('made.hpp')));
		t.is(stepOf('CMakeFiles/inner').kind, 'nested');
		t.is(stepOf('CMakeFiles/unasked'), undefined);
	},
);

test('a long list of inputs is understood whether it repeats or not', t => {
	const names = count => Array.from({length: count}, (_, index) => `generated/file${index}.cpp`);
	const compile = (name, inputs) =>
		`build ${name}.o: CXX_COMPILER__t_ ${name}.cpp || ${inputs.join(' ')}\n  pool = ${name}\n`;
	const long = names(60_000);
	const {root} = makeProject(t, {
		'build.ninja': [
			`build ${long.at(-1)}: CUSTOM_COMMAND\nbuild extra$ file: CUSTOM_COMMAND\n`,
			compile('a', long),
			compile('longer-name', long),
			compile('more', [...long, 'extra$ file']),
			compile('fewer', long.slice(0, -1)),
			compile('again', long),
			'default a.o longer-name.o more.o fewer.o again.o\n',
		].join(''),
	});
	const compiles = readBuildGraph(root).steps.filter(({kind}) => kind === 'compile');
	t.deepEqual(Object.fromEntries(compiles.map(({pool, needs}) => [pool, needs.length])), {
		a: 1,
		'longer-name': 1,
		more: 2,
		fewer: 0,
		again: 1,
	});
});
