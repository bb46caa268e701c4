import test from 'ava';
import {markerProject, moduloProject} from '../helpers/own-splitting.ts';
import {buildTest, makeProject} from '../helpers/project.ts';

test("a modulo template's true balance is shown, empty shards too", async t => {
	const {shards} = await makeProject(t, moduloProject(6)).json(
		'plan',
		'--strategy',
		'none',
		'--only',
		'op.in',
	);
	t.deepEqual(
		shards.map(({instances}) => instances),
		[1, 1, 1, 1, 0, 0],
	);
});

buildTest('a replanned modulo template registers in the order of its own build', async t => {
	const project = await makeProject(t, moduloProject(3)).configure();
	await project.ninja();
	const own = await project.output();
	t.regex(own, /^16\/64\/4 16\/128\/8 16\/16\/1 /);
	await project.run('build', '--shards', '2');
	t.true(project.generated().some(name => name.startsWith('op.')));
	t.is(await project.output(), own);

	project.edit('CMakeLists.txt', 'NUM_SHARDS 3', 'NUM_SHARDS 2');
	await project.ninja();
	t.regex(await project.output(), /^16\/64\/4 16\/32\/2 16\/16\/1 /);

	await project.run('build', '--generic-only');
	t.is(await project.output(), '16/16/1 32/16/1 ');
});

buildTest('a marker file is replanned by statement, and follows later edits', async t => {
	const project = await makeProject(t, markerProject).configure();
	t.like((await project.json('list')).sources, [
		{path: 'src/run.instantiate.cpp', format: 'statements', instances: 4, pieces: 2},
	]);
	t.regex((await project.run('build', '--shards', '3')).stdout, /Verified 4 instances/);
	t.is(await project.output(), '1 2 3 4 ');

	project.edit('src/run.instantiate.cpp', '// end', 'INSTANTIATE(5);\n// end');
	project.edit('main.cpp', ' }\n', ' lib::run<5>(); }\n');
	await project.ninja();
	t.is(await project.output(), '1 2 3 4 5 ');
});
