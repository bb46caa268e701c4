import fs from 'node:fs';
import {buildTest, makeProject} from '../helpers/project.ts';

const numbers = Array.from({length: 20}, (_, index) => index + 1);

/** The higher its number, the more statements a file has. */
const sourceOf = number =>
	`#include "f.hpp"\n${numbers
		.slice(0, number)
		.map(row => `INSTANTIATE(${100 * number + row})\n`)
		.join('')}int only_in_${number}() { return 0; }\n`;

const files = {
	'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(sample CXX)
add_library(ops STATIC ${numbers.map(number => `op${number}.cpp`).join(' ')})
`,
	'f.hpp': `template <int N> int f() { return N; }
#define INSTANTIATE(N) template int f<N>(); template int f<-N>();
`,
	...Object.fromEntries(numbers.map(number => [`op${number}.cpp`, sourceOf(number)])),
};

const expansions = project => fs.readdirSync(project.at('build/shard-tui/cache')).length;

async function plannedInstances(project, ...options) {
	const {shards} = await project.json('plan', '--jobs', '2', ...options);
	return shards.reduce((total, {instances}) => total + instances, 0);
}

buildTest('a plan expands the dearest files, and uses what list has expanded', async t => {
	const project = await makeProject(t, files).configure();
	const [all, cheapestFour] = [420, 20];
	t.is(await plannedInstances(project), all - cheapestFour);
	t.is(await plannedInstances(project), all - cheapestFour);
	t.is(expansions(project), 16);

	await project.run('list');
	t.is(await plannedInstances(project), all);
});

buildTest('a count expands every file, and what is sharded stays expanded', async t => {
	const project = await makeProject(t, files).configure();
	await project.run('write', '--jobs', '2', '--shards', '30');
	t.is(expansions(project), 20);

	fs.rmSync(project.at('build/shard-tui/cache'), {recursive: true});
	const {swaps} = JSON.parse(project.read('build/shard-tui/plan.json'));
	const sharded = swaps.flatMap(({sources}) => sources.map(({path}) => path));
	t.true(sharded.includes('op1.cpp'));
	t.is(await plannedInstances(project, '--shards', 'auto'), 420);
});

buildTest('a saved plan expands every file, also after its headers are generated', async t => {
	const generating = {
		...files,
		'CMakeLists.txt': `${files['CMakeLists.txt']}add_custom_command(OUTPUT made.hpp COMMAND \${CMAKE_COMMAND} -E touch made.hpp)
target_sources(ops PRIVATE made.hpp)
target_include_directories(ops PRIVATE \${CMAKE_BINARY_DIR})
`,
		'f.hpp': `#include "made.hpp"\n${files['f.hpp']}`,
	};
	const project = await makeProject(t, generating).configure();
	await project.ninja('made.hpp');
	await project.run('plan', '--jobs', '2', '--shards', '30', '--save', 'plan.json');
	for (const name of ['made.hpp', 'shard-tui'])
		fs.rmSync(project.at(`build/${name}`), {recursive: true});

	t.regex(
		(await project.run('write', '--jobs', '2', '--plan', 'plan.json')).stdout,
		/^20 sources swapped/m,
	);
});
