import fs from 'node:fs';
import test from 'ava';
import {bindings} from '../../source/ui/keys.ts';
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
import {openTerminal} from '../helpers/terminal.ts';
import {newer, processesWith, repository, testWith} from '../helpers/tools.ts';
import {until} from '../helpers/wait.ts';

const screenTest = testWith('tmux', 'cmake', 'ninja', 'c++');

async function planner(t, project, arguments_ = [], options = {}) {
	const terminal = await openTerminal(t, project, ['--jobs', '2', ...arguments_], options);
	await terminal.waitFor('all lists');
	return terminal;
}

screenTest(
	'from a bare checkout: configure, change the count, review, write, build and quit',
	async t => {
		const project = makeProject(t);
		const {press, waitFor} = await openTerminal(t, project, ['--jobs', '2'], {env: {CI: 'true'}});
		await waitFor('no configured build directory');
		await press('Enter', /tiles ×2 +8 +whole[^]*wall 1 .* best[^]*now .* → planned/);
		await press('Down', 'Right', /‹ 3 ›/);
		await press('w', /2 sources swapped for 3 shards/);
		t.false(fs.existsSync(project.at('build/shard-tui')));
		await press('Enter', 'Wrote 3 shards');
		await press('b', /Built \d+ jobs[^]*Verified 8 instances[^]*Timeline/);
		t.regex(await press('q', /exit 0\nicanon/), /^Built \d+ jobs/);
		t.is(await project.output(), sampleOutput);
	},
);

screenTest('a burst of keys, undo, filter, instances and help', async t => {
	const {press} = await planner(t, await configured(t));
	await press('j++++', '‹ 6 ›');
	await press('zz', '‹ 4 ›');
	await press('a', /tiles ×2 +8 +whole/);
	await press('/qx', 'Nothing matches');
	await press('Escape', 'all lists');
	t.regex(
		await press('/til', 'Enter', 'Enter', 'tiles.hpp:4'),
		/Kernel<T, 64, 4>\n.*<F16>\n.*<F32>/,
	);
	await press('Escape', 'Lists with til');
	await press('Tab', 'Enter', '── src/op_f16.cpp');
	await press('Escape', 'Lists with til');
	t.regex(await press('?', 'Keys'), /one shard more/);
});

screenTest(
	'a preset is picked, dropped instances show on every screen, and choices are saved',
	async t => {
		const project = await configured(t);
		const {press} = await planner(t, project);
		await press('p', 'low-memory');
		await press('Down', /› +low-memory/);
		await press('Down', /› +quick/);
		await press('Enter', '6 turned off');
		t.regex(await press('?', 'Keys'), /6 turned off/);
		await press('Escape', 'all lists');
		await press('Jx', 'Enter', /! Expected a whole number/);
		await press('J7', 'Enter', '7 jobs');
		await press('Steam', 'Enter', 'Saved .shard-tui/presets/team.yaml');
		t.like(await project.json('plan', '--preset', 'team'), {dropped: 6, jobs: 7});
	},
);

screenTest('the grid toggles a precision, and fixes its shard count', async t => {
	const project = await configured(t);
	const {press} = await planner(t, project);
	await press('o', /›\[x] f16 +4/);
	await press('Space', /4 instances to build[^]*\[ ] f16 +off/);
	await press('Down', 'Space', '! This is the last precision');
	await press('+++', '‹ 3 ›');
	await press('Escape', '3 compiles');
	await press('b', 'Verified 4 instances');
	t.is(await project.output(), sampleOutput.slice(sampleOutput.indexOf('32/64')));
});

testWith('tmux')(
	'a rocFFT cell is set in the grid, and its diff is shown before the edit',
	async t => {
		const project = makeProject(t, {
			'config_line.py': 'line_kernels = [\n    NS(length=24, factors=[6, 4]),\n]\n',
			'config_arch.py':
				'class supported_arch(Enum):\n    GFX_GENERIC = "gfx_generic"\n    GFX_942 = "gfx942"\n',
		});
		const {press} = await planner(t, project, ['--arch', 'gfx942']);
		await press('Down', 'Enter', '1 key');
		await press('Enter', 'Down', 'Right', 'Right', 'by the generic fallback at config_line.py:2');
		await press('Enter', 'factors=3,8', 'Enter', 'Not yet in the file');
		t.regex(await press('i', 'Edit 1 file'), /\+ +NS\(length=24, factors=\[3, 8]/);
		t.notRegex(project.read('config_line.py'), /3, 8/);
		await press('Enter', /factors=\[3, 8].*by the gfx942 rule/);
	},
);

screenTest(
	'a resize keeps the selection, a small window says what it needs, and NO_COLOR is honoured',
	async t => {
		const {press, tmux, waitFor, screen} = await planner(t, await configured(t), [], {
			env: {NO_COLOR: '1'},
		});
		await press('Down', '›tiles');
		await tmux('resize-window', '-x', '40', '-y', '10');
		await waitFor(/needs\s72x16/);
		await tmux('resize-window', '-x', '140', '-y', '40');
		const lines = (await waitFor(/wall by shard count[^]*z undo/)).split('\n');
		t.deepEqual(
			[lines.length, lines[1].length, lines.filter(line => line.includes('›tiles')).length],
			[40, 140, 1],
		);
		t.notRegex(await screen('-e'), /\x1B\[3[0-8]/);
	},
);

screenTest(
	"a failure shows the compiler's message, which scrolls, and e opens the row",
	async t => {
		const project = await configured(t, {
			'include/tiles.hpp': listHeader(['Kernel<T, 4>', 'Kernel<T, 0>']),
		});
		const {press} = await planner(t, project, ['--shards', '2'], {
			env: {VISUAL: '', EDITOR: 'echo >edited'},
		});
		t.regex(await press('b', /Failed: include\/tiles\.hpp:5/), /↑↓ 20\/\d+/);
		await press('Down', '↑↓ 21/');
		await press('e', 'Failed');
		t.is(
			await until(() => fs.existsSync(project.at('edited')) && project.read('edited')),
			`+5 ${project.at('include/tiles.hpp')}\n`,
		);
	},
);

screenTest('advice is applied with one key', async t => {
	const project = await configured(t);
	const {press} = await planner(t, project, ['--strategy', 'modulo', '--shards', '4']);
	await press('b', /1 Let the planner choose the shards: saves/);
	t.regex(await press('1', 'b builds it'), /balanced/);
});

screenTest('watch says what an edit will rebuild, and builds it on a key', async t => {
	const project = await built(t);
	const {press, waitFor} = await openTerminal(t, project, ['watch']);
	await waitFor('Nothing to recompile');
	project.edit('include/tiles.hpp', '128', '256');
	await waitFor(/Ready to build[^]*changed include\/tiles\.hpp:7[^]*Rebuilds 3 files/);
	t.is(await project.output(), sampleOutput);
	await press('b', 'Verified 8 instances');
	t.is(await project.output(), outputFor('64/4', '16/1', '32/2', '256/8'));
	await press('Escape', 'all lists');
});

for (const ending of ['Ctrl-C', 'closing the terminal']) {
	screenTest(`${ending} during a build stops every compiler`, async t => {
		const project = makeProject(t, {...sample, hold: ''});
		await project.configure(holdCompiles(project));
		const {press, tmux} = await planner(t, project);
		t.regex(await press('b', /\.cpp .* of \d/), /so far, about .* left/);
		if (ending === 'Ctrl-C') t.notRegex(await press('C-c', /exit 130\nicanon/), /shard-tui /);
		else await tmux('kill-server');
		await until(() => processesWith(project.at('launcher.sh')).length === 0);
		fs.rmSync(project.at('hold'));
		await until(async () => !(await project.attempt('build')).failed);
		t.is(await project.output(), sampleOutput);
	});
}

testWith(
	'tmux',
	'cmake',
	'ninja',
	newer('node'),
)('the screens run on the current Node LTS', async t => {
	const {press} = await planner(t, await configured(t), [], {node: newer('node')});
	t.regex(await press('+', '‹ 3 ›'), /3 compiles/);
});

test('the manual lists every key', t => {
	const manual = fs.readFileSync(`${repository}/docs/commands.md`, 'utf8');
	for (const {keys, does} of Object.values(bindings))
		t.true(manual.includes(`| ${keys.map(key => `\`${key}\``).join(' ')} | ${does} |`), does);
});
