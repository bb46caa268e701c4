import fs from 'node:fs';
import {
	buildTest,
	built,
	cmakeLists,
	configured,
	makeProject,
	outputFor,
	sample,
	sampleOutput,
} from '../helpers/project.ts';
import {newer, testWith} from '../helpers/tools.ts';

async function assertShardsFollowEdits(t, project, ...options) {
	t.regex((await project.run('build', '--shards', '2', ...options)).stdout, /Verified 8 instances/);
	t.is(await project.output(), sampleOutput);
	// CMake and ninja mangle the paths of depfiles that have these, and so run a step again.
	if (!/['$]/.test(project.root)) t.regex((await project.ninja()).stdout, /no work to do/);
	project.edit('include/tiles.hpp', '128', '256');
	await project.ninja();
	t.is(await project.output(), outputFor('64/4', '16/1', '32/2', '256/8'));
}

testWith(newer('cmake'), newer('ninja'))(
	'CMake 4 and ninja 1.13, whose log is never discarded',
	async t => {
		const project = await makeProject(t).configure(
			[`-DCMAKE_MAKE_PROGRAM=${newer('ninja')}`],
			newer('cmake'),
		);
		project.ninjaProgram = newer('ninja');
		await project.ninja();
		const untouched = fs.statSync(project.at('build/CMakeFiles/ops.dir/src/other.cpp.o')).mtimeMs;
		await assertShardsFollowEdits(t, project);
		t.is(fs.statSync(project.at('build/CMakeFiles/ops.dir/src/other.cpp.o')).mtimeMs, untouched);
		t.true((await project.json('report')).jobs.some(({output}) => output.includes('spare0')));
	},
);

testWith(
	'cmake',
	'ninja',
	newer('ninja'),
)("another ninja's log is refused before anything runs", async t => {
	const project = await configured(t, {}, [`-DCMAKE_MAKE_PROGRAM=${newer('ninja')}`]);
	project.write('build/.ninja_log', '# ninja log v5\n');
	t.regex((await project.attempt('build')).stderr, /from another ninja/);
	t.is(project.read('build/.ninja_log'), '# ninja log v5\n');
});

for (const name of ['with space', 'café', 'co$t', "it's"]) {
	buildTest(`a checkout named ${name}`, async t =>
		assertShardsFollowEdits(t, await makeProject(t, sample, name).configure()),
	);
}

for (const body of [
	'',
	'set_source_files_properties(src/op_f16.cpp src/op_f32.cpp PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -O1)',
]) {
	buildTest(
		`shards get the very flags of their originals ${body && 'with source properties'}`,
		async t => {
			const project = await configured(t, {'CMakeLists.txt': cmakeLists(body)}, [
				'-DCMAKE_EXPORT_COMPILE_COMMANDS=ON',
			]);
			const flags = () => [
				...new Set(
					JSON.parse(project.read('build/compile_commands.json'))
						.filter(({file}) => /\/op[^/]*$/.test(file))
						.map(({command}) => command.split(' -o ')[0]),
				),
			];
			const original = flags();
			await project.run('write', '--shards', '2');
			t.deepEqual(flags(), original);
		},
	);
}

buildTest('a checkout reached through a link', async t => {
	const project = makeProject(t);
	const link = `${project.root}.link`;
	fs.symlinkSync(project.root, link);
	await project.exec('cmake', ['-G', 'Ninja', '-S', link, '-B', `${link}/build`], {cwd: '/'});
	await assertShardsFollowEdits(t, project, '-C', link);
});

buildTest(
	"a CMake preset's build directory is found, and survives the preset being run again",
	async t => {
		const presets = {
			version: 3,
			configurePresets: [{name: 'dev', generator: 'Ninja', binaryDir: 'out/build/dev'}],
		};
		const project = makeProject(t, {...sample, 'CMakePresets.json': JSON.stringify(presets)});
		await project.exec('cmake', ['--preset', 'dev']);
		await project.run('build', '--shards', '2');
		await project.exec('cmake', ['--preset', 'dev']);
		t.regex((await project.exec('ninja', ['-C', 'out/build/dev'])).stdout, /^(?![^]*Building)/);
		t.is(await project.output('../out/build/dev/app'), sampleOutput);
	},
);

const leftWhole = {
	'one source in several targets': [
		{'CMakeLists.txt': cmakeLists('add_library(again STATIC src/op_f16.cpp)')},
		[],
		/several targets/,
	],
	'a source behind a generator expression': [
		{
			'CMakeLists.txt': cmakeLists(
				'',
				'"$<1:src/other.cpp;${CMAKE_SOURCE_DIR}/src/op_f16.cpp;include/kernel.hpp>" src/op_f32.cpp',
			),
		},
		[],
		/generator expression/,
	],
	'a unity build': [
		{'include/tiles.hpp': `#pragma once\n${sample['include/tiles.hpp']}`},
		['-DCMAKE_UNITY_BUILD=ON'],
		/unity build/,
	],
};
for (const [name, [files, settings, reason]] of Object.entries(leftWhole)) {
	buildTest(`${name} is left whole with the reason, and still builds`, async t => {
		const project = await built(t, files, settings);
		t.regex(
			(await project.json('list')).skipped.find(({path}) => path === 'src/op_f16.cpp').reason,
			reason,
		);
		t.is(await project.output(), sampleOutput);
	});
}

buildTest('Ninja Multi-Config is left whole with the reason, and still builds', async t => {
	const project = makeProject(t);
	await project.exec('cmake', ['-G', 'Ninja Multi-Config', '-B', 'build']);
	await project.run('build', '--shards', '2');
	t.regex((await project.json('list')).skipped[0].reason, /several configurations/);
	t.is(await project.output('Debug/app'), sampleOutput);
});

testWith('cmake', 'make')(
	'a Makefile build directory gets the command that makes a Ninja one',
	async t => {
		const project = makeProject(t);
		await project.exec('cmake', ['-G', 'Unix Makefiles', '-B', 'build']);
		t.regex((await project.attempt('build')).stderr, /needs Ninja\.\n.*cmake -G Ninja -S /);
	},
);

buildTest('a moved checkout gets the command that configures it again', async t => {
	const project = await built(t);
	const moved = `${project.root}.moved`;
	fs.renameSync(project.root, moved);
	fs.mkdirSync(project.root);
	const {stderr} = await project.attempt('build', '-C', moved);
	await project.exec('sh', ['-c', /cmake -G .*/.exec(stderr)[0]]);
	t.regex(
		(await project.run('build', '-C', moved, '--shards', '2')).stdout,
		/Verified 8 instances/,
	);
});

testWith(newer('cmake'), 'ninja')(
	'the check finds its objects where CMake names them by hash',
	async t => {
		const project = await makeProject(t).configure(
			['-DCMAKE_INTERMEDIATE_DIR_STRATEGY=SHORT'],
			newer('cmake'),
		);
		await assertShardsFollowEdits(t, project);
		project.edit('include/kernel.hpp', 'struct Out', 'static int calls;\nstruct Out');
		project.edit('include/kernel.hpp', 'Type::bits', '++calls');
		await project.ninja();
		t.regex(await project.output(), /^1\/64\/4 2\/16\/1 3\/32\/2 4\/256\/8 /);
	},
);
