import test from 'ava';
import {openProject, optionsOf} from '../../source/actions/open.ts';
import {previewPreset, withPreset} from '../../source/actions/presets.ts';
import {gridOf, togglePrecision} from '../../source/workspace/grid.ts';
import {turnedOff} from '../../source/workspace/notices.ts';
import {listHeader, listSource, makeProject, sample} from '../helpers/project.ts';

const declared = `lists:
  sums:
    target: ops
    statement: template void sum<\${type}>();
    lookup: {type: void (*)(), value: '&sum<\${type}>'}
    rows: [{precision: f32, type: float}, {precision: f64, type: double}]
`;

/** Rows of one type and of two, statements that no choice can drop, and a declared list. */
const mixed = {
	...sample,
	'include/pairs.hpp': listHeader(['Kernel<T, 1>', 'Mixed<F8, T>']).replace('tiles', 'pairs'),
	'src/mixed.cpp': listSource('mixed', 'F16').replaceAll('tiles', 'pairs'),
	'src/run.cpp':
		'template <class T> void run() {}\ntemplate void run<float>();\ntemplate void run<double>();\n',
	'shard-tui.config.yaml': declared,
};

test("a precision's count is what its toggle turns off or on, under any other choices", t => {
	const {root} = makeProject(t, mixed);
	const open = overrides => openProject({source: root, overrides});
	for (const choices of [{}, {precision: ['f16', 'f64']}, {genericOnly: ['*']}]) {
		const planning = open(choices);
		const grid = gridOf(planning);
		t.true(grid.precisions.length >= 3);
		for (const precision of grid.precisions) {
			const toggled = open({...choices, ...togglePrecision(grid, precision)});
			const effect = Math.abs(turnedOff(toggled) - turnedOff(planning));
			t.is(grid.cell('host', precision).count, effect, `${precision} ${JSON.stringify(choices)}`);
		}
	}
	t.like(gridOf(open({})).cell('host', 'f32'), {count: 5, kept: 1});
});

test('a preset starts from its own choices, and its preview is what it then turns off', t => {
	const {root} = makeProject(t);
	const planning = openProject({source: root, overrides: {only: ['op_f16.cpp'], jobs: 3}});
	const picked = openProject(withPreset(optionsOf(planning), 'quick'));
	t.deepEqual(picked.overrides, {only: ['op_f16.cpp']});
	t.deepEqual(previewPreset(planning, 'quick'), {total: 4, turnedOff: 3, listsWithoutGeneric: 0});
	t.is(turnedOff(picked), 3);

	const changed = {...optionsOf(picked), overrides: {jobs: 5}};
	t.deepEqual(withPreset(changed, 'quick').overrides, {jobs: 5});
});
