import fs from 'node:fs';
import test from 'ava';
import {undoInPlace} from '../../source/in-place/journal.ts';
import {locate} from '../../source/project/locate.ts';
import {digest} from '../../source/support/files.ts';
import {markerProject, moduloProject, withHelper} from '../helpers/own-splitting.ts';
import {buildTest, listSource, makeProject, sample, sampleOutput} from '../helpers/project.ts';

const withCrlf = files =>
	Object.fromEntries(
		Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')]),
	);

test('a new NUM_SHARDS needs a job count and consent, and changes one number', async t => {
	const files = withCrlf(moduloProject(3));
	const project = makeProject(t, files);
	t.regex((await project.attempt('write', '--in-place')).stderr, /Name the job count/);
	const asked = await project.attempt('write', '--in-place', '--jobs', '32', '--only', 'op.in');
	t.regex(
		asked.stdout,
		/^\+ {2}NUM_SHARDS 4 # by hand$[^]*3 of 4 instances would register at another position/m,
	);
	t.deepEqual([asked.exitCode, project.snapshot()], [2, files]);

	await project.run('write', '--in-place', '--jobs', '32', '--only', 'op.in', '--yes');
	t.is(
		project.read('CMakeLists.txt'),
		files['CMakeLists.txt'].replace('NUM_SHARDS 3', 'NUM_SHARDS 4'),
	);
	await project.run('restore');
	t.deepEqual(project.snapshot(), files);
});

buildTest(
	'a converted file builds with CMake alone, keeps its comments and line ends, and is restored',
	async t => {
		const source = `// Ünïcode stays.\n${listSource('op_f16', 'F16').replace('void', 'using op_f16 = tiles<F16>; /* named like the vector */\nvoid').replace('out, tiles<F16>', 'out, op_f16').replace('(Out&', '(/* filled in */ Out&')}`;
		const files = withCrlf({...withHelper, 'src/op_f16.cpp': source});
		const project = makeProject(t, files);
		const before = project.snapshot();
		await project.run('write', '--in-place', '--only', 'op_f16.cpp', '--shards', '2', '--yes');
		t.regex(
			project.read('src/op_f16.in'),
			/^\/\/ Ünïcode stays[^]*named like the vector[^]*filled in/,
		);
		t.notRegex(project.read('src/op_f16.in') + project.read('CMakeLists.txt'), /[^\r]\n/);
		await project.configure();
		await project.ninja();
		t.is(
			await project.output(),
			`16/64/4 16/32/2 16/16/1 16/128/8 ${sampleOutput.slice(sampleOutput.indexOf('32/64'))}`,
		);
		await project.run('restore');
		t.deepEqual(project.snapshot(), before);
	},
);

test('conversion is refused without the helper, or where a statement would be repeated', async t => {
	const convert = files =>
		makeProject(t, files).attempt(
			'write',
			'--in-place',
			'--only',
			'op_f16.cpp',
			'--shards',
			'2',
			'--yes',
		);
	t.regex((await convert(sample)).stderr, /lacks generate_sharded_instantiations/);
	t.regex(
		(
			await convert({
				...withHelper,
				'src/op_f16.cpp': listSource('op_f16', 'F16').replace('{});', '{}); ++out.count;'),
			})
		).stderr,
		/op_f16\.cpp:3: .*repeat the other statements/,
	);
});

buildTest(
	'markers move between whole statements, and restore refuses after an edit by the user',
	async t => {
		const project = makeProject(t, markerProject);
		const file = 'src/run.instantiate.cpp';
		await project.run('write', '--in-place', '--shards', '2', '--dry-run');
		t.deepEqual(project.snapshot(), markerProject);
		await project.run('write', '--in-place', '--shards', '2');
		t.is(
			project.read(file),
			markerProject[file]
				.replace('// split\n', '')
				.replace('// the small', '// split\n// the small'),
		);
		await project.configure();
		await project.ninja();
		t.is(await project.output(), '1 2 3 4 ');

		fs.appendFileSync(project.at(file), '// mine\n');
		t.regex((await project.attempt('restore')).stderr, /has been edited since/);
		t.regex(project.read(file), /mine/);
	},
);

test('a journal of the first release is undone, and a damaged one is named', t => {
	const journal = '.shard-tui/in-place.json';
	const files = [
		{path: 'a.in', original: null, ours: [digest('new', 40)]},
		{path: 'a.cpp', original: 'old', mode: 0o100_640, ours: ['']},
	];
	const project = makeProject(t, {'a.in': 'new', [journal]: JSON.stringify({version: 1, files})});
	const location = locate({source: project.root});
	undoInPlace(location);
	t.deepEqual(project.snapshot(), {'a.cpp': 'old'});
	t.is(fs.statSync(project.at('a.cpp')).mode, 0o100_640);

	project.write(journal, JSON.stringify({version: 1, files: [{path: 'a.cpp', ours: [1]}]}));
	t.throws(() => undoInPlace(location), {message: /in-place\.json is damaged/});
});
