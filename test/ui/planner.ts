import {configured, listHeader, makeProject, sampleOutput} from '../helpers/project.ts';
import {isPlanned, openPlanner, screenTest} from '../helpers/screens.ts';
import {testWith} from '../helpers/tools.ts';

screenTest('the keys that move, open, filter and sort', async t => {
	const {press, screen} = await openPlanner(t, await configured(t));
	t.regex(await screen(), /% can be improved: 2 of 4 files/);
	await press('j', '›ops');
	await press('Down', '›app');
	await press('k', 'Up', '›whole build');
	await press('End', '›left whole');
	await press('Enter', /2 files, .* of CPU time: .*[^]*src\/other\.cpp/);
	await press('Escape', 'Home', '›whole build');
	await press('PageDown', '›left whole');
	await press('PageUp', 's', /by name[^]*app[^]*ops/);
	await press('ss', /by time[^]*ops[^]*app/);
	await press('/qx', 'Nothing matches');
	await press('C-u', 'til', '›tiles');
	await press('Escape', 'j', 'Enter', /── ops [^]*›tiles[^]*other\.cpp/);
	await press('j', /Left whole: /);
	await press('k', 'Tab', /Planned compiles[^]*›op_f/);
	await press('Enter', /── op_f\d\d\.cpp +4 instances/);
	t.regex(await press('Escape', '?', 'End', 'one build mends'), /lean host pass +time saved/);
});

screenTest('instances show the arguments that differ, by name, and sort by any', async t => {
	const {press} = await openPlanner(t, await configured(t), ['--shards', '2']);
	const table = await press('Enter', 'Enter', /tiles +8 instances/);
	t.regex(
		table,
		/Vector\n.*line +cost compile +call #1 Tile Width\n› +4 +~\S+ shard \d +F16 +64 +4\n/,
	);
	t.notRegex(table, /Kernel|Type/);
	await press('Right', 'Right', 'Right', 'Right', 's', /by Tile[^]*› +5 .* 16[^]*Tile = 16/);
	await press('s', /› +7 .* 128/);
	await press('Left', 'call #1 = F');
	t.regex(
		await press('Enter', /written at +include\/tiles\.hpp:7/),
		/template +Kernel[^]*Tile +128/,
	);
});

screenTest(
	'a burst of keys changes counts, which undo takes back, beside a fixed baseline',
	async t => {
		const {press, screen, waitFor} = await openPlanner(t, await configured(t));
		const baselineOf = text => /original .* (~\S+)\n/.exec(text)[1];
		const baseline = baselineOf(await screen());
		await press('Enter', '+=', 'Right', '+', /‹ 6 ›[^]*6 shards for tiles[^]*6 shards for 2 files/);
		t.is(baselineOf(await screen()), baseline);
		await press('zu', '‹ 4 ›');
		await press('-', 'Left', '‹ 2 ›');
		await press('a', /tiles .* none\n/);
		await press('Escape', 'm', /strategy modulo/);
		await press('+', '‹ 8 › each');
		await press('mm', 'B', 'planned afresh');
		await press('M2G', 'Enter', 'J7', 'Enter', '7 jobs · 2.0 GB');
		await waitFor(isPlanned);
		t.regex(
			await press('!', 'About this plan'),
			/7 jobs\n2\.0 GB of memory[^]*No plan is faster than/,
		);
	},
);

screenTest('a key that does nothing says why', async t => {
	const {press} = await openPlanner(t, await configured(t));
	const reasons = [
		[['x'], 'x does nothing here. ? lists the keys.'],
		[['z'], 'There is nothing to undo.'],
		[['Escape'], 'This is the first screen. q quits.'],
		[['a'], 'The planner already chooses this count.'],
		[['---'], 'One shard is the least.'],
		[['++++++++'], '8 instances fill no more shards.'],
		[['Space'], 'Space needs a list'],
		[['j+'], 'A target has no count of its own.'],
		[['Jx', 'Enter'], 'Expected a whole number'],
		[['fnowhere', 'Enter'], 'matches --only nowhere'],
		[['Escape', 'o', 'b'], 'b works in the planner: write and build.'],
	];
	for (const [keys, reason] of reasons) t.true((await press(...keys, reason)).includes(reason));
});

screenTest('a selection of files shows on every screen', async t => {
	const {press} = await openPlanner(t, await configured(t));
	await press('fsrc/op_f16.cpp', 'Enter', /only src\/op_f16\.cpp[^]*selected files .* 4 /);
	for (const key of ['?', 'o', 'p']) {
		t.regex(await press(key, 'Esc back'), /only src\/op_f16\.cpp/);
		await press('Escape', 'selected files');
	}
	await press('Space', /whole build .* 8 /);
	await press('j', 'Space', /selected files .* 2 +8 /);
});

screenTest(
	'a preset says what it turns off before it is picked, and choices are saved',
	async t => {
		const rows = ['Kernel<T, 64, 4>', 'Kernel<T, 32, 2>'];
		const project = await configured(t, {'include/tiles.hpp': listHeader(rows)});
		const {press} = await openPlanner(t, project);
		await press(
			'pjj',
			/› +quick[^]*It builds all 4 instances[^]*No row supports every problem in 1 list/,
		);
		await press('n', /2 turned off[^]*generic or nearest rows/);
		t.regex(await press('?', 'Keys'), /2 turned off/);
		await press('Escape', 'J7', 'Enter', 'Steam', 'Enter', 'Saved .shard-tui/presets/team.yaml');
		t.like(await project.json('plan', '--preset', 'team'), {dropped: 2});
		await press('p', 'Up', 'Enter', text => /all automatic/.test(text) && !/turned off/.test(text));
	},
);

screenTest("the grid's count is what a toggle turns off, and the build follows it", async t => {
	const project = await configured(t);
	const {press} = await openPlanner(t, project);
	await press('o', /›\[x] f16 +4[^]*Space turns off 4 instances/);
	await press(
		'Space',
		'Down',
		'Space',
		/4 turned off[^]*\[ ] f16 +off[^]*! This is the last precision/,
	);
	await press('g', /7 turned off[^]*generic only/);
	await press('g+++', /4 instances to build[^]*‹ 3 ›/);
	await press('Escape', '3 shards for 2 files');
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
		const {press} = await openPlanner(t, project);
		await press('Down', 'Enter', '1 key');
		await press('Enter', 'ngfx942', 'Enter', '[x] gfx942');
		await press('Down', 'Right', 'Right', 'by the generic fallback at config_line.py:2');
		await press('Enter', 'factors=3,8', 'Enter', 'Not yet in the file');
		t.regex(await press('i', 'Edit 1 file'), /\+ +NS\(length=24, factors=\[3, 8]/);
		t.notRegex(project.read('config_line.py'), /3, 8/);
		await press('Enter', /factors=\[3, 8].*by the gfx942 rule/);
	},
);
