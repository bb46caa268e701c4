import fs from 'node:fs';
import {buildTest, built, holdCompiles, makeProject, outputFor} from '../helpers/project.ts';
import {until} from '../helpers/wait.ts';

/** `after` makes an edit, and gives what the loop prints until it is idle again. */
async function watching(t, project, ...options) {
	const running = project.attempt('watch', ...options);
	t.teardown(() => running.kill());
	let output = '';
	running.all.on('data', chunk => (output += chunk));
	const after = async (edit, end = /Watching\n$/) => {
		output = '';
		await edit();
		await until(
			() => end.test(output),
			() => output,
		);
		return output;
	};
	await after(() => {});
	return {after, running};
}

const kernelsIn = output =>
	Array.from(output.matchAll(/Building .*\/ops\.\w+\.(\w+)\.cpp/g), match => match[1]);

buildTest(
	'a changed row goes to a shard of its own, and build then gives exactly the listed kernels',
	async t => {
		const project = await built(t);
		const {after, running} = await watching(t, project, '--run', 'build/app | grep -q 48');
		const saveByRename = () => {
			project.write('tiles.tmp', project.read('include/tiles.hpp').replace('T, 32', 'T, 48'));
			fs.renameSync(project.at('tiles.tmp'), project.at('include/tiles.hpp'));
		};
		const output = await after(saveByRename);
		t.regex(
			output,
			/changed include\/tiles\.hpp:6: Kernel<T, 48, 2>\nRebuilds 3 files, 1 with kernels, in about .*\nSuperseded rows stay[^]*Passed: build\/app/,
		);
		t.deepEqual(kernelsIn(output), ['spare0']);
		t.notRegex(output, /CMake\b/);
		t.is(await project.output(), outputFor('64/4', '16/1', '48/2', '128/8'));

		t.deepEqual(
			kernelsIn(
				await after(() => project.edit('include/tiles.hpp', 'namespace', '/* note */ namespace')),
			),
			[],
		);
		running.kill('SIGINT');
		t.is((await running).exitCode, 130);

		const resumed = await watching(t, project);
		t.deepEqual(
			kernelsIn(
				await resumed.after(() =>
					project.edit('include/tiles.hpp', 'Kernel<T, 64', 'Kernel<T, 8>, Kernel<T, 64'),
				),
			),
			['spare1'],
		);
		resumed.running.kill('SIGINT');
		await resumed.running;

		t.regex((await project.attempt('verify')).stdout, /^unlisted: .*32, 2>/);
		await project.run('build');
		t.regex((await project.run('verify')).stdout, /Verified 10 instances/);
	},
);

buildTest(
	'a half-typed list waits, an error names its row, and a shared header rebuilds all',
	async t => {
		const project = await built(t);
		const {after} = await watching(t, project);
		const waiting = await after(
			() => project.edit('include/tiles.hpp', 'Kernel<T, 16>', 'Kernel<T, 1'),
			/Waiting for the next save/,
		);
		t.regex(waiting, /tiles\.hpp:\d+: .*brackets/);
		t.regex(
			await after(() => project.edit('include/tiles.hpp', 'Kernel<T, 1,', 'Kernel<T, 0>,')),
			/Failed: include\/tiles\.hpp:5\nIn tiles<F\d\d> row 2/,
		);
		t.regex(await after(() => project.edit('include/tiles.hpp', 'T, 0>', 'T, 16>')), /Built/);
		const shared = await after(() => project.edit('include/kernel.hpp', '%d/%d/%d', '%d:%d/%d'));
		t.regex(shared, /kernel\.hpp, a shared header/);
		t.regex(await project.output(), /^16:64\/4 16:16\/1/);
	},
);

buildTest('a branch switch that adds a source is followed', async t => {
	const project = await built(t);
	const git = (...words) =>
		project.exec('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...words]);
	project.write('.gitignore', 'build\n');
	await git('init', '-b', 'first');
	await git('add', '-A');
	await git('commit', '-m', 'first');
	await git('checkout', '-b', 'second');
	fs.renameSync(project.at('src/op_f32.cpp'), project.at('src/renamed_f32.cpp'));
	project.edit('CMakeLists.txt', 'op_f32', 'renamed_f32');
	project.edit('include/tiles.hpp', '128', '256');
	await git('add', '-A');
	await git('commit', '-m', 'second');
	await git('checkout', 'first');

	const {after} = await watching(t, project);
	await after(() => git('checkout', 'second'), /Built[^]*Watching\n$/);
	const expected = outputFor('64/4', '16/1', '32/2', '256/8');
	await t.notThrowsAsync(until(async () => (await project.output().catch(() => '')) === expected));
});

buildTest('an edit during a build is built next', async t => {
	const project = makeProject(t);
	await project.configure(holdCompiles(project));
	await project.run('build', '--shards', '2');
	const {after} = await watching(t, project);
	await after(async () => {
		project.write('hold', '');
		project.edit('include/kernel.hpp', '%d/%d/%d', '%d:%d/%d');
		await until(() => fs.existsSync(project.at('held')));
		project.edit('include/kernel.hpp', '%d:%d/%d', '%d-%d/%d');
		fs.rmSync(project.at('hold'));
	}, /Built[^]*Built[^]*Watching\n$/);
	t.is(
		await project.output(),
		outputFor('64/4', '16/1', '32/2', '128/8').replaceAll(/(\d+)\/(\d+\/)/g, '$1-$2'),
	);
});
