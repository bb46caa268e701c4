import fs from 'node:fs';
import {
	built,
	configured,
	holdCompiles,
	listHeader,
	makeProject,
	outputFor,
	sample,
	sampleOutput,
} from '../helpers/project.ts';
import {openPlanner, screenTest} from '../helpers/screens.ts';
import {openTerminal} from '../helpers/terminal.ts';
import {processesWith} from '../helpers/tools.ts';
import {until} from '../helpers/wait.ts';

screenTest(
	'from a bare checkout: configure, review, write, build, check, restore and quit',
	async t => {
		const project = makeProject(t);
		const {press, waitFor} = await openTerminal(t, project, ['--jobs', '2'], {env: {CI: 'true'}});
		await waitFor('no configured build directory');
		await press('Enter', /whole build .* 8 +none/);
		const baselineOf = text => /What you gain +(\S+) →/.exec(text)[1];
		const baseline = baselineOf(await press('Right', '3 shards for 2 files'));
		await press('w', /2 sources swapped for 3 shards/);
		t.false(fs.existsSync(project.at('build/shard-tui/sources')));
		t.is(baselineOf(await press('Enter', 'Wrote 3 shards')), baseline);
		await press('w', 'Up to date');
		await press('b', /Built in[^]*Saved[^]*Verified 8 instances[^]*Next[^]*this build/);
		t.is(await project.output(), sampleOutput);
		await press('r', /Report[^]*Built \d+ jobs/);
		await press('Escape', 'v', /Checked against the lists[^]*No problem found/);
		await press('Escape', 'V', /Compared with the original build[^]*No problem found/);
		await press('Escape', 'Escape', 'R', 'Restore the original build?');
		await press('Enter', 'The original build is back');
		t.false(fs.existsSync(project.at('build/shard-tui/sources')));
		t.regex(await press('q', /exit 0\nicanon/), /^Built \d+ jobs/);
	},
);

screenTest(
	"a failure shows the compiler's message, which scrolls, and e opens the row",
	async t => {
		const project = await configured(t, {
			'include/tiles.hpp': listHeader(['Kernel<T, 4>', 'Kernel<T, 0>']),
		});
		const env = {VISUAL: '', EDITOR: 'echo editing; read typed; echo >edited "$typed"'};
		const {press} = await openPlanner(t, project, ['--shards', '2'], {env, height: 16});
		t.regex(await press('b', /The build failed[^]*Failed: include\/tiles\.hpp:5/), /↑↓ 12\/\d+/);
		await press('Down', '↑↓ 13/');
		await press('e', 'editing');
		await press('text', 'Enter', 'The build failed');
		const edited = await until(() => fs.existsSync(project.at('edited')) && project.read('edited'));
		t.is(edited, `text +5 ${project.at('include/tiles.hpp')}\n`);
	},
);

screenTest('advice is applied with one key', async t => {
	const project = await configured(t);
	const {press} = await openPlanner(t, project, ['--strategy', 'modulo', '--shards', '4']);
	await press('b', /Next +1 Let the planner choose the shards: saves/);
	t.notRegex(await press('1', 'b builds it'), /modulo/);
});

screenTest('watch says what an edit will rebuild, and builds it on a key or at once', async t => {
	const project = await built(t);
	const {press, waitFor} = await openTerminal(t, project, ['watch']);
	await waitFor('Nothing to recompile');
	project.edit('include/tiles.hpp', '128', '256');
	await waitFor(/Ready to build[^]*changed include\/tiles\.hpp:7[^]*Rebuilds 3 files/);
	t.is(await project.output(), sampleOutput);
	await press('b', 'Verified 8 instances');
	t.is(await project.output(), outputFor('64/4', '16/1', '32/2', '256/8'));
	await press('a', 'each edit builds at once');
	project.edit('include/tiles.hpp', /,\s*Kernel<T, 256, 8>/, '');
	await waitFor('Verified 6 instances');
	await press('Escape', 'whole build');
});

const endings = {
	Esc: ({press}) => press('Escape', /stopped/i),
	'Ctrl-C': ({press}) => press('C-c', /exit 130\nicanon/),
	'closing the terminal': ({close}) => close(),
};

for (const [ending, end] of Object.entries(endings)) {
	screenTest(`${ending} during a build stops every compiler`, async t => {
		const project = makeProject(t, {...sample, hold: ''});
		await project.configure(holdCompiles(project));
		const terminal = await openPlanner(t, project);
		t.regex(await terminal.press('b', /Running now[^]*\.cpp/), /so far, about .* left/);
		await end(terminal);
		await until(() => processesWith(project.at('launcher.sh')).length === 0);
		fs.rmSync(project.at('hold'));
		await until(async () => !(await project.attempt('build')).failed);
		t.is(await project.output(), sampleOutput);
	});
}
