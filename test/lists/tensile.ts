import test from 'ava';
import {tensileFormat} from '../../source/lists/tensile/format.ts';
import {loadProject} from '../../source/workspace/load.ts';
import {makeProject} from '../helpers/project.ts';

const positional = `- {MinimumRequiredVersion: 4.0.0}
- chip
- {Architecture: gfx908, CUCount: 8}
- [Device 1]
- &problem
  ComputeDataType: 0
  DataType: 4
- - Tile: [1, 2]
    Nested:
    - 1
    ProblemType: *problem
  - {Tile: [3, 4]}
  - Tile: [5, 6]
- [0, 1]
- - - [8, 8]
    - [0, 1.0]
- null
`;
const map =
	'MinimumRequiredVersion: 4.0.0\nArchitectureName: gfx90a\nProblemType:\n  DataType: d\nSolutions:\n- Tile:\n  - 1\n- Tile: 2\nExactLogic:\n- [1]\n';

test('solutions are counted in both layouts, and a selection becomes options', async t => {
	const project = makeProject(t, {
		'a.yaml': positional.replaceAll('\n', '\r\n'),
		'b.yaml': map.replaceAll('\n', '\r'),
		'other.yaml': 'name: no logic\n',
	});
	t.deepEqual((await project.json('list')).sources, [
		{path: 'a.yaml', format: 'tensile', instances: 3},
		{path: 'b.yaml', format: 'tensile', instances: 2},
	]);
	const {notices} = await project.json(
		'plan',
		'--arch',
		'gfx90a:xnack+',
		'--jobs',
		'8',
		'--precision',
		'f16',
	);
	t.regex(
		notices.join('\n'),
		/gain nothing[^]*2 solutions in 1 logic file: TensileCreateLibrary --architecture=gfx90a:xnack\+ --jobs=8\n.*keep 1 logic file/,
	);
});

test('verify names every missing or empty file of a manifest', async t => {
	const project = makeProject(t, {'out/library/good.co': 'code', 'out/library/empty.co': ''});
	project.write(
		'out/library/TensileManifest.txt',
		['good', 'empty', 'lost'].map(name => `${project.at(`out/library/${name}.co`)}\r\n`).join(''),
	);
	const {exitCode, stdout} = await project.attempt('verify', '-B', 'out');
	t.is(exitCode, 1);
	t.regex(stdout, /^empty: .*empty\.co\nmissing: .*lost\.co\n.*3 files, 2 missing or empty$/);
});

test('TensileLite numbers its types differently, and a file counts for each of its inputs', t => {
	const logic = fields => positional.replace('DataType: 4', fields.join('\n  '));
	const {root} = makeProject(t, {
		'f8.yaml': `---\n${logic(['DataType: 11', 'UseBias: 0'])}`,
		'bf8.yaml': logic(['DataType: 12', 'UseBias: 0']),
		'mixed.yaml': logic(['DataType: 4', 'DataTypeA: 15', 'DataTypeB: 4']),
		'future.yaml': logic(['DataType: 40', 'UseBias: 0']),
		'classic.yaml': logic(['DataType: 11']),
	});
	const project = loadProject({source: root});
	t.deepEqual(
		Object.fromEntries(project.tables.map(({name, entries}) => [name, entries[0].precision])),
		{f8: 'f8', bf8: 'bf8', mixed: 'f16', future: 'unknown', classic: 'bf8'},
	);
	const lite = project.tables.filter(({name}) => name !== 'classic');
	const lines = tensileFormat.explain(lite, {precision: ['f8']}, undefined).join('\n');
	t.regex(lines, /12 solutions in 4 logic files[^]*keep 1 logic file .*--logic-filter/);
	t.notRegex(lines, /separate-architectures/);
});
