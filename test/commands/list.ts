import {buildTest, cmakeLists, configured, listSource} from '../helpers/project.ts';

const names = Array.from({length: 24}, (_, index) => `op${index}`);

/** A target for each list file, two files with one computed list, and one that is generated. */
const large = {
	...Object.fromEntries(names.map(name => [`many/${name}.cpp`, listSource(name, 'F16')])),
	'include/computed.hpp':
		'#include "tiles.hpp"\nnamespace lib {\ntemplate <class T> using made = decltype(make<T>());\n}\n',
	...Object.fromEntries(
		['a', 'b'].map(name => [
			`odd/${name}.cpp`,
			listSource(name, 'F16').replace('tiles.hpp', 'computed.hpp').replace('tiles<', 'made<'),
		]),
	),
	'CMakeLists.txt':
		cmakeLists(`${names.map(name => `add_library(${name} many/${name}.cpp)`).join('\n')}
add_library(odd odd/a.cpp odd/b.cpp)
add_custom_command(OUTPUT later.cpp COMMAND touch later.cpp)
add_library(later later.cpp)`),
};

buildTest('list accounts for every compile, and fits a screen unless asked for all', async t => {
	const project = await configured(t, large, ['-DCMAKE_EXPORT_COMPILE_COMMANDS=ON']);
	const compiles = JSON.parse(project.read('build/compile_commands.json')).length;
	const {account, sources, skipped} = await project.json('list');
	t.like(account, {
		all: {compiles},
		by: {split: {compiles: 26}, unchanged: {compiles: 4}, notGenerated: {compiles: 1}},
	});
	t.is(
		account.targets.reduce((total, {all}) => total + all.compiles, 0),
		compiles,
	);
	t.deepEqual([sources.length, skipped.length], [26, 2]);
	t.deepEqual(
		account.causes
			.map(({files}) =>
				files
					.map(({path}) => path)
					.sort()
					.join(' '),
			)
			.sort(),
		['build/later.cpp', 'main.cpp src/other.cpp', 'odd/a.cpp odd/b.cpp'],
	);

	const {stdout} = await project.run('list');
	t.true(stdout.split('\n').length <= 23, stdout);
	t.regex(stdout, /^2 files, .*include\/computed\.hpp:3: /m);
	t.regex(stdout, /^104 instances in 26 files; 5 left whole$/m);
	t.notRegex(stdout, /registrar/);

	const {stdout: everything} = await project.run('list', '--all');
	for (const name of [...names.map(name => `many/${name}`), 'odd/a', 'odd/b', 'later', 'main'])
		t.true(everything.includes(`${name}.cpp`), name);
});

buildTest('a remembered --only is shown by each command that it narrows', async t => {
	const project = await configured(t);
	await project.run('write', '--only', 'op_f16.cpp', '--shards', '2');
	for (const command of [['list'], ['plan'], ['write', '--dry-run'], ['costs'], ['build']])
		t.regex(
			(await project.run(...command)).stdout,
			/Only files that match op_f16\.cpp/,
			command[0],
		);
	t.notRegex((await project.run('list', '--only', '**')).stdout, /Only files/);
});
