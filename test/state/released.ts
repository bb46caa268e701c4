import fs from 'node:fs';
import path from 'node:path';
import {buildTest, configured, sampleOutput, slowKernel} from '../helpers/project.ts';
import {repository} from '../helpers/tools.ts';

/* The fixtures are what release 0.1.0 stored after `build --shards 3` on the sample project. */

const places = {
	'plan.json': 'build/shard-tui/plan.json',
	'costs.json': 'build/shard-tui/costs.json',
	'manifest.json': 'build/shard-tui/manifest.json',
	'history.json': 'build/shard-tui/history/1.json',
	'cache-changes.json': 'build/CMakeFiles/shard-tui.json',
};

const fixture = name =>
	fs.readFileSync(path.join(repository, 'test/fixtures/version-1', name), 'utf8');

async function projectWith(t, files) {
	const project = await configured(t, {'include/kernel.hpp': slowKernel});
	// Costs are stored for each compiler, and the fixtures name the one that measured them.
	const {stdout: version} = await project.exec('c++', ['-dumpfullversion']);
	for (const [name, place] of Object.entries(files)) {
		project.write(
			place,
			fixture(name).replaceAll('<root>', project.root).replaceAll('12.2.0', version),
		);
	}
	return project;
}

const shardsIn = project =>
	JSON.parse(project.read('build/shard-tui/plan.json'))
		.swaps.flatMap(swap => swap.shardFiles)
		.filter(file => !file.isSpare)
		.map(file => file.ids.toSorted().join(' '))
		.sort();

const savedShards = JSON.parse(fixture('saved-plan.json')).shards.toSorted();

buildTest('the state of version 1 keeps its choices, shards, costs and history', async t => {
	const project = await projectWith(t, places);
	const {jobs, wallSeconds} = JSON.parse(fixture('history.json'));
	const report = await project.json('report', '--id', '1');
	t.like(report, {wallSeconds});
	t.deepEqual(
		report.jobs.map(job => job.output),
		jobs.map(job => job.output),
	);

	const plan = await project.json('plan');
	t.is(plan.memoryBytes, 8 * 2 ** 30);
	t.false(plan.shards.some(shard => shard.basis === 'guessed'));

	await project.run('build');
	t.deepEqual(shardsIn(project), savedShards);
	t.is(await project.output(), sampleOutput);
	t.false(fs.existsSync(project.at('build/shard-tui/swaps.cmake')));
});

buildTest('a saved plan and exported costs of version 1 still apply', async t => {
	const project = await projectWith(t, {
		'saved-plan.json': 'plan.json',
		'exported-costs.json': 'costs.json',
	});
	const basisOfShards = async () =>
		new Set((await project.json('plan', '--shards', '3')).shards.map(shard => shard.basis));
	t.deepEqual(await basisOfShards(), new Set(['guessed']));
	project.write('shard-tui.config.yaml', 'costs: costs.json\n');
	t.false((await basisOfShards()).has('guessed'));

	t.like(await project.json('write', '--plan', 'plan.json', '--check'), {upToDate: true});
	await project.run('write', '--plan', 'plan.json');
	t.deepEqual(shardsIn(project), savedShards);
});
