import {built} from '../helpers/project.ts';
import {openTerminal} from '../helpers/terminal.ts';
import {testWith} from '../helpers/tools.ts';

const screenTest = testWith('cmake', 'ninja', 'c++', 'tmux');

screenTest(
	'plan, write, build and their keys all keep built shards at a new job count',
	async t => {
		const project = await built(t);
		await project.run('write', '--shards', 'auto', '--strategy', 'modulo');
		await project.run('build');
		const sources = () => project.snapshot('build/shard-tui/sources');
		const before = sources();
		const shardCount = project.generated().filter(name => name.includes('.shard')).length;

		t.is((await project.json('plan', '--jobs', '7')).shards.length, shardCount);
		t.deepEqual((await project.json('write', '--jobs', '6')).written, []);
		t.deepEqual((await project.json('build', '--jobs', '5')).jobs, []);

		const {press, waitFor} = await openTerminal(t, project, ['--jobs', '4']);
		await waitFor('whole build');
		await press('w', 'Up to date');
		await press('b', /Nothing to build/);
		t.deepEqual(sources(), before);
	},
);

screenTest('verify and its key find the same fault in a manifest', async t => {
	const project = await built(t);
	project.write('build/library/TensileManifest.txt', 'lost.co\n');
	const {exitCode, stdout} = await project.attempt('verify');
	t.is(exitCode, 1);
	t.regex(stdout, /missing: lost\.co/);

	const {press, waitFor} = await openTerminal(t, project);
	await waitFor('whole build');
	t.regex(await press('v', 'lost.co'), /missing: lost\.co/);
});
