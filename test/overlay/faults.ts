import fs from 'node:fs';
import path from 'node:path';
import {withHelper} from '../helpers/own-splitting.ts';
import {
	buildTest,
	built,
	configured,
	holdCompiles,
	makeProject,
	outputFor,
	sample,
	sampleOutput,
} from '../helpers/project.ts';
import {cli, processesWith, repository} from '../helpers/tools.ts';
import {until} from '../helpers/wait.ts';

const withFault = (project, fault, step, arguments_) =>
	project.exec(
		process.execPath,
		['--import', path.join(repository, 'test/helpers/fault.mjs'), cli, ...arguments_],
		{
			reject: false,
			env: {FAULT: fault, FAULT_AT: String(step)},
		},
	);

/** Plain ninja builds the right library, at once or after saying to run it again. */
async function assertBuilds(t, project, note) {
	await project.ninja().catch(error => {
		t.regex(error.all, /Run the build again/, note);
		return project.ninja();
	});
	t.is(await project.output(), sampleOutput, note);
}

/** Runs a command with a fault at each step in turn, each time from the same state. */
async function atEveryStep(t, project, fault, arguments_, check) {
	const saved = `${project.root}.saved`;
	await project.exec('cp', ['-a', project.root, saved]);
	// The later steps write or remove one generated file after another, so every third will do.
	for (let step = 1; ; step += step < 5 ? 1 : 3) {
		const result = await withFault(project, fault, step, arguments_);
		if (!result.failed) return t.true(step > 3, 'the command has several steps');
		await check(result, `step ${step}`);
		fs.rmSync(project.root, {recursive: true});
		await project.exec('cp', ['-a', saved, project.root], {cwd: '/'});
	}
}

for (const [name, prepare, arguments_] of [
	['a first write', configured, ['write', '--shards', '2']],
	['a new plan', built, ['write', '--shards', '3']],
	['restore', built, ['restore']],
]) {
	buildTest(
		`killed at any step of ${name}, it leaves a build that plain ninja gets right`,
		async t => {
			const project = await prepare(t);
			await project.ninja();
			await atEveryStep(t, project, 'kill', arguments_, async ({signal}, note) => {
				t.is(signal, 'SIGKILL', note);
				await assertBuilds(t, project, note);
				t.deepEqual(project.snapshot(), sample, note);
				await t.notThrowsAsync(project.run(...arguments_), note);
			});
		},
	);
}

buildTest(
	'with the disk full at any step of a write, it names the fix and leaves nothing half written',
	async t => {
		const project = await built(t);
		await atEveryStep(t, project, 'ENOSPC', ['write', '--shards', '3'], async ({stderr}, note) => {
			t.regex(stderr, /Free some disk space/, note);
			t.false(Object.values(project.snapshot('build/shard-tui')).includes('half'), note);
			await assertBuilds(t, project, note);
		});
	},
);

buildTest(
	'killed at any step of an in-place edit, the project builds and restore gives every byte back',
	async t => {
		const project = await configured(t, withHelper);
		await atEveryStep(
			t,
			project,
			'kill',
			['write', '--in-place', '--only', 'op_f16.cpp', '--shards', '2', '--yes'],
			async (_, note) => {
				await project.ninja();
				t.deepEqual(
					(await project.output()).split(' ').sort(),
					sampleOutput.split(' ').sort(),
					note,
				);
				await project.run('restore');
				t.deepEqual(project.snapshot(), withHelper, note);
			},
		);
	},
);

buildTest(
	'a read-only build directory gives one message, and an unreadable file is passed over',
	async t => {
		const project = await configured(t);
		// Root may write anywhere, so the command runs as another user, from a copy that this user can read.
		const home = path.dirname(project.root);
		for (const name of ['dist', 'presets', 'package.json'])
			fs.cpSync(path.join(repository, name), path.join(home, 'tool', name), {recursive: true});
		fs.chmodSync(home, 0o755);
		fs.chmodSync(project.build, 0o555);
		fs.writeFileSync(project.at('private.yaml'), '', {mode: 0});
		const asUser = (...arguments_) =>
			project.exec(process.execPath, [path.join(home, 'tool/dist/cli.js'), ...arguments_], {
				reject: false,
				uid: process.getuid() || 65_534,
			});
		t.regex((await asUser('list')).stdout, /8 instances/);
		const {exitCode, stderr} = await asUser('write', '--shards', '2');
		fs.chmodSync(project.build, 0o755);
		t.is(exitCode, 2);
		t.regex(stderr, /^shard-tui: .*\n.*\.$/m);
		await assertBuilds(t, project);
	},
);

buildTest('each damaged state file is survived, or named with its fix', async t => {
	const project = await built(t);
	for (const [name, command] of [
		['manifest.json', 'write'],
		['costs.json', 'plan'],
		['history/1.json', 'report'],
		['plan.json', 'write'],
	]) {
		const file = `build/shard-tui/${name}`;
		const intact = project.read(file);
		for (const damage of [intact.slice(0, 40), '{"version":1}']) {
			project.write(file, damage);
			const {failed, stderr} = await project.attempt(command);
			if (failed) t.regex(stderr, new RegExp(`${name} is damaged.\\n(Delete|Run)`));
			await assertBuilds(t, project, name);
		}
		project.write(file, '{"version":99}');
		if (name !== 'manifest.json')
			t.regex((await project.attempt(command)).stderr, /newer shard-tui/);
		if (name !== 'plan.json') project.write(file, intact);
	}
	await project.run('restore');
	await assertBuilds(t, project);
});

buildTest('a deleted shard, or a deleted state directory, does not break plain ninja', async t => {
	const project = await built(t);
	fs.rmSync(
		project.at(
			`build/shard-tui/sources/${project.generated().find(name => name.includes('shard0'))}`,
		),
	);
	await assertBuilds(t, project);
	fs.rmSync(project.at('build/shard-tui'), {recursive: true});
	await assertBuilds(t, project);
});

buildTest("without shard-tui or Node, an edit still builds today's list", async t => {
	const project = await built(t);
	fs.rmSync(project.at('build/shard-tui/build-step.mjs'));
	project.edit('include/tiles.hpp', '128', '256');
	t.regex((await project.ninja()).stdout, /original sources are built/);
	t.is(await project.output(), outputFor('64/4', '16/1', '32/2', '256/8'));
	project.edit('include/tiles.hpp', '256', '128');
	await assertBuilds(t, project);
	t.regex((await project.run('build')).stdout, /Verified 8 instances/);
});

buildTest('it deletes only what its manifest lists, and follows no link', async t => {
	const project = await built(t);
	project.write('build/shard-tui/sources/mine.txt', 'mine');
	project.edit(
		'build/shard-tui/manifest.json',
		'"files":{',
		'"files":{"../../main.cpp":"0","sources/link.cpp":"0",',
	);
	fs.symlinkSync(project.at('src/other.cpp'), project.at('build/shard-tui/sources/link.cpp'));
	await project.run('restore');
	t.deepEqual(project.generated(), ['mine.txt']);

	fs.rmSync(project.at('build/shard-tui/sources'), {recursive: true});
	fs.symlinkSync(project.at('src'), project.at('build/shard-tui/sources'));
	t.regex((await project.attempt('write', '--shards', '2')).stderr, /is a link/);
	t.deepEqual(project.snapshot(), sample);
});

for (const [signal, exitCode] of [
	['SIGINT', 130],
	['SIGHUP', 130],
	['SIGKILL', undefined],
]) {
	buildTest(
		`${signal} during a build leaves no compiler running, and a second copy is refused until then`,
		async t => {
			const project = makeProject(t);
			await project.configure(holdCompiles(project));
			project.write('hold', '');
			const running = project.attempt('build', '--shards', '2');
			await until(() => fs.existsSync(project.at('held')));
			t.regex((await project.attempt('restore')).stderr, /Another shard-tui is working/);
			running.kill(signal);
			t.is((await running).exitCode, exitCode);
			await until(() => processesWith(project.at('launcher.sh')).length === 0);
			t.false(fs.existsSync(project.at('build/shard-tui/costs.json')));
			fs.rmSync(project.at('hold'));
			await assertBuilds(t, project);
		},
	);
}
