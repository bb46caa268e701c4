import fs from 'node:fs';
import {findDropped} from '../../source/lists/dropped.ts';
import {loadProject} from '../../source/workspace/load.ts';
import {
	buildTest,
	cmakeLists,
	listHeader,
	listSource,
	makeProject,
	sample,
} from '../helpers/project.ts';

const names = Array.from({length: 200}, (_, index) => `op${index}`);
const files = {
	...sample,
	'CMakeLists.txt': cmakeLists('', names.map(name => `src/${name}.cpp`).join(' ')),
	...Object.fromEntries(names.map(name => [`src/${name}.cpp`, listSource(name, 'F16')])),
};

const preview = ({root}, overrides) => loadProject({source: root, overrides, recall: {}});
const isRecalled = ({tree, sources}) => !tree.filesRead.includes(sources[0].path);
const summaryOf = ({sources, skipped, unbuilt}) => ({
	sources: sources.map(({path, format, prologue, instances, commands}) => ({
		path,
		format,
		prologue,
		instances,
		commands,
	})),
	skipped,
	unbuilt,
});

buildTest('a second preview reads no list, and tells the same', async t => {
	const project = await makeProject(t, files).configure();
	const [fresh, recalled] = [preview(project), preview(project)];
	t.deepEqual([fresh, recalled].map(isRecalled), [false, true]);
	t.deepEqual(summaryOf(recalled), summaryOf(fresh));

	const detailsOf = ({sources: [source], settings}) => [
		source.spellOut(source.instances[0]),
		source.parameterNamesOf(source.instances[0]),
		findDropped([source], {genericOnly: ['*']}, settings.conventions.generic).ids,
	];
	t.deepEqual(detailsOf(recalled), detailsOf(fresh));
	t.is(detailsOf(recalled).at(-1).size, 3);
	t.regex((await project.run('write', '--shards', '2')).stdout, /200 sources swapped/);
});

buildTest('whatever changes the reading is seen', async t => {
	const project = await makeProject(t, files).configure();
	const kept = project.at('build/shard-tui/cache/last-reading');
	const changes = {
		'an edited header': () => project.edit('include/tiles.hpp', '128', '256'),
		'a header that is found first': () =>
			project.write('src/tiles.hpp', listHeader(['Kernel<T, 8>'])),
		'a new file': () => project.write('src/new.cpp', listSource('new', 'F16')),
		'other flags': () => project.configure(['-DCMAKE_CXX_FLAGS=-DOTHER']),
		'another list type': () =>
			project.write('.shard-tuirc.yaml', 'listTypes: [std::tuple, list]\n'),
		'a damaged cache': () => fs.truncateSync(kept, 500),
	};
	for (const [name, change] of Object.entries(changes)) {
		preview(project);
		t.true(isRecalled(preview(project)), name);
		await change();
		const after = preview(project);
		t.false(isRecalled(after), name);
		t.deepEqual(summaryOf(after), summaryOf(loadProject({source: project.root})), name);
	}
	t.is(preview(project, {only: ['op1.cpp']}).sources.length, 1);
});
