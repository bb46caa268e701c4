import fs from 'node:fs';
import path from 'node:path';
import {configured, holdCompiles, listHeader, makeProject, sample} from '../helpers/project.ts';
import {isPlanned, openPlanner, screenTest} from '../helpers/screens.ts';
import {openTerminal} from '../helpers/terminal.ts';
import {repository} from '../helpers/tools.ts';

const sizes = [
	[72, 16],
	[160, 45],
	[80, 24],
];
const colorCode = /\x1B\[(?:\d+;)*3[0-8][;m]/;
// In CI, Ink draws no colour unless it is told to.
const looks = {
	'with colour': {FORCE_COLOR: '1', NO_COLOR: ''},
	'without colour': {FORCE_COLOR: '1', NO_COLOR: '1'},
};

/** Presses keys, and checks that the screen that they lead to is whole at every size. */
const visitor =
	(t, {press, resize, screen}, env) =>
	async (...keys) => {
		await press(...keys);
		for (const size of sizes) t.regex(await resize(...size), keys.at(-1), size.join('x'));
		t.is(colorCode.test(await screen('-e')), !env.NO_COLOR);
	};

async function browse(visit) {
	await visit(/Where the time goes[^]*What you gain[^]*original[^]*planned[^]*What you change/);
	await visit('Enter', /, by time/);
	await visit('Tab', /Planned compiles[^]*›/);
	await visit('Escape', 'Enter', /line +cost +compile/);
	await visit('Enter', /written at/);
	await visit('Escape', 'Escape', 'o', /Options[^]*precision[^]*What you gain/);
	await visit('Escape', 'p', 'Down', 'Down', /What quick changes/);
	await visit('Escape', '?', /Keys[^]*move up/);
	await visit('Escape', 'f', `${'directory/'.repeat(8)}end`, /directory\/end *\n.*accept/);
}

for (const [look, env] of Object.entries(looks)) {
	screenTest(`the demo's screens fit every size, ${look}`, async t => {
		const project = makeProject(t, {});
		fs.cpSync(path.join(repository, 'presets/demo'), project.root, {recursive: true});
		await project.configure(['-DTILEKIT_BACKEND=cpu']);
		const terminal = await openPlanner(t, project, [], {env});
		const visit = visitor(t, terminal, env);
		await browse(visit);
		await visit('Escape', 'Escape', '/row_sums', 'Enter', 'End', 'Enter', /own rule on/);
		await visit('Enter', 'Down', 'Right', /kernels in each cell/);
		await visit('Escape', 'Escape', 'Escape', 'End', 'Enter', /Neither split nor merged/);
		await visit('Escape', '!', /About this plan/);
	});

	screenTest(`the screens of a build fit every size, ${look}`, async t => {
		const project = makeProject(t, {...sample, hold: ''});
		const terminal = await openTerminal(t, project, ['--jobs', '2', '--shards', '2'], {env});
		const visit = visitor(t, terminal, env);
		await visit(/no configured build directory/);
		await project.configure(holdCompiles(project));
		await terminal.press('Enter', 'whole build');
		await visit('w', /Write into the build directory/);
		await visit('Escape', 'b', /Building[^]*this build[^]*▓[^]*Running now/);
		fs.rmSync(project.at('hold'));
		await visit(/What you got +Built in[^]*original[^]*this build/);
		await visit('r', /Report/);
		await visit('Escape', 'W', /Watching[^]*Nothing to recompile/);
		project.write('include/tiles.hpp', listHeader(['Kernel<T, 4>', 'Kernel<T, 0>']));
		await visit(/Ready to build/);
		await visit('b', /Last build +The build failed/);
	});
}

screenTest("no row wraps on a project of CK's size, with its long names", async t => {
	const project = makeProject(t, {'.keep': ''});
	const generate = path.join(repository, 'test/bench/generate.ts');
	await project.exec(process.execPath, [generate, project.root, '1020'], {
		cwd: repository,
	});
	await project.configure();
	const env = looks['with colour'];
	const terminal = await openPlanner(t, project, ['--jobs', '64', '--memory', '256G'], {env});
	t.regex(await terminal.screen(), /whole build.* 21,420 [^]*64 slots/);
	await browse(visitor(t, terminal, env));

	await terminal.press('Escape', isPlanned);
	const names = (await terminal.screen())
		.split('\n')
		.slice(3, 9)
		.map(line => line.slice(1, 30));
	t.is(new Set(names).size, names.length, 'each name keeps what tells it from the others');
});

screenTest('a small window says what it needs, and the selection outlasts it', async t => {
	const {press, tmux, waitFor, resize} = await openPlanner(t, await configured(t));
	await press('Down', '›ops');
	await tmux('resize-window', '-x', '40', '-y', '10');
	await waitFor(/needs\s72x16/);
	t.regex(await resize(140, 40), /›ops[^]*Planned compiles|Planned compiles[^]*›ops/);
});
