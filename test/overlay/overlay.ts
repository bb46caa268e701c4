import fs from 'node:fs';
import {
	buildTest,
	built,
	cmakeLists,
	configured,
	listHeader,
	makeProject,
	outputFor,
	sample,
	sampleOutput,
} from '../helpers/project.ts';

const mtimes = project => project.snapshot('build/shard-tui', file => fs.statSync(file).mtimeMs);

buildTest(
	'on a finished build, write and restore recompile only swapped sources, and the tree is untouched',
	async t => {
		const project = await configured(t);
		await project.ninja();
		await project.run('write', '--shards', '3');
		t.deepEqual(await project.compiled(), project.generated());
		t.is(await project.output(), sampleOutput);

		await project.run('restore');
		t.deepEqual(
			(await project.compiled()).filter(name => !name.startsWith('op_')),
			[],
		);
		t.is(await project.output(), sampleOutput);
		t.false(fs.existsSync(project.at('build/shard-tui')));
		t.notRegex(project.read('build/CMakeCache.txt'), /shard-tui/);
		t.deepEqual(project.snapshot(), sample);
	},
);

buildTest('a second build rewrites no file and does no work', async t => {
	const project = await built(t);
	const before = mtimes(project);
	t.deepEqual((await project.json('build')).jobs, []);
	t.is((await project.attempt('write', '--check')).exitCode, 0);
	t.deepEqual(mtimes(project), before);
	t.regex((await project.ninja()).stdout, /no work to do/);
});

buildTest('plan and a dry run write nothing', async t => {
	const project = await configured(t);
	const before = project.snapshot('build');
	const plan = await project.json('plan', '--shards', '3');
	t.deepEqual(plan.shards.length, 3);
	t.true(plan.lowerBoundSeconds <= plan.wallSeconds && plan.wallSeconds <= plan.cpuSeconds);
	t.regex((await project.run('write', '--dry-run', '--shards', '3')).stdout, /write .*shard2\.cpp/);
	t.is((await project.attempt('write', '--check', '--shards', '3')).exitCode, 1);
	t.deepEqual(project.snapshot('build'), before);
});

buildTest(
	'plain ninja follows edits without a reconfigure, and a comment recompiles no shard',
	async t => {
		const project = await built(t);
		const kernels = async () => (await project.compiled()).filter(name => name.startsWith('ops.'));
		project.edit('include/tiles.hpp', 'namespace', '// A note.\nnamespace');
		t.deepEqual(await kernels(), []);

		const configuredAt = fs.statSync(project.at('build/build.ninja')).mtimeMs;
		project.edit('include/tiles.hpp', 'Kernel<T, 64', 'Kernel<T, 8>,\nKernel<T, 64');
		t.regex((await kernels()).join(), /^ops\.\w+\.spare0\.cpp$/);
		t.is(await project.output(), outputFor('8/1', '64/4', '16/1', '32/2', '128/8'));
		t.is(fs.statSync(project.at('build/build.ninja')).mtimeMs, configuredAt);
	},
);

buildTest('a list that can no longer be read is built whole', async t => {
	const project = await built(t);
	project.write(
		'include/tiles.hpp',
		listHeader(['ROWS(T)']).replace(
			'namespace',
			'#define ROWS(T) Kernel<T, 3>, Kernel<T, 5>\nnamespace',
		),
	);
	t.regex((await project.ninja()).stdout, /tiles\.hpp:5: built whole/);
	t.is(await project.output(), outputFor('3/1', '5/1'));
});

buildTest('new flags reach the shards, and guards follow them', async t => {
	const project = await built(t, {
		'include/tiles.hpp': listHeader([
			'Kernel<T, 1>',
			'Kernel<T, 2>\n#ifdef MORE\n, Kernel<T, 3>\n#endif\n',
		]),
	});
	project.write(
		'CMakeLists.txt',
		cmakeLists('set_source_files_properties(src/op_f32.cpp PROPERTIES COMPILE_DEFINITIONS MORE)'),
	);
	await project.ninja();
	t.is(await project.output(), '16/1/1 16/2/1 32/1/1 32/2/1 32/3/1 ');
	await project.run('write');
	await project.configure(['-DCMAKE_CXX_FLAGS=-DMORE']);
	await project.ninja();
	t.is(await project.output(), outputFor('1/1', '2/1', '3/1'));
});

buildTest("the user's own CMAKE_PROJECT_INCLUDE is chained, and comes back", async t => {
	const project = makeProject(t, {
		...sample,
		'own.cmake': 'add_compile_definitions(OWN)\n',
		'src/other.cpp': 'int other() { return OWN; }\n',
	});
	await project.configure([`-DCMAKE_PROJECT_INCLUDE=${project.at('own.cmake')}`]);
	await project.run('build', '--shards', '2');
	await project.run('restore');
	t.regex(project.read('build/CMakeCache.txt'), /CMAKE_PROJECT_INCLUDE:\w+=.*own\.cmake/);
});

buildTest('fewer shards leave no stale file, and choices last', async t => {
	const project = await configured(t);
	await project.run('write', '--shards', '4');
	await project.run('write', '--shards', '2');
	await project.run('write');
	t.is(project.generated().filter(name => name.includes('shard')).length, 2);
});

buildTest('--only builds just the selection', async t => {
	const project = await configured(t);
	const {jobs} = await project.json('build', '--only', 'op_f16.cpp', '--shards', '2');
	t.deepEqual(
		jobs.filter(({output}) => !output.includes('shard-tui')),
		[],
	);
	t.is(jobs.filter(({kind}) => kind === 'shard').length, 2);
});

buildTest(
	'a saved plan gives the same shards on another machine, and --check sees an edit',
	async t => {
		const [first, second] = [await built(t), await configured(t)];
		await first.run('plan', '--jobs', '8', '--shards', '3', '--save', 'plan.json');
		second.write('plan.json', first.read('plan.json'));
		await first.run('write', '--plan', 'plan.json');
		await second.run('write', '--plan', 'plan.json', '--jobs', '1');
		// Shards name the user's files, for `__FILE__`, so they differ in the checkout's path, and in
		// the digest of the text that holds it.
		const shardsOf = project =>
			project.snapshot('build/shard-tui/sources', file =>
				fs
					.readFileSync(file, 'utf8')
					.replaceAll(project.root, '')
					.replace(/Common text \w+/, ''),
			);
		t.deepEqual(shardsOf(second), shardsOf(first));
		t.is((await second.attempt('write', '--plan', 'plan.json', '--check')).exitCode, 0);
		second.edit('include/tiles.hpp', '128', '256');
		t.like(await second.attempt('write', '--plan', 'plan.json', '--check'), {exitCode: 1});
	},
);

buildTest("precisions map to the project's own switch, which restore takes back", async t => {
	const project = await configured(
		t,
		{'shard-tui.config.yaml': 'switches:\n  precisionFlags: {f16: WITH_HALF}\n'},
		['-DWITH_HALF=ON'],
	);
	await project.run('write', '--precision', 'f32');
	t.regex(project.read('build/CMakeCache.txt'), /WITH_HALF:\w+=OFF/);
	await project.run('restore');
	t.regex(project.read('build/CMakeCache.txt'), /WITH_HALF:\w+=ON/);
});
