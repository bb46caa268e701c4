import test from 'ava';
import {previewInPlace} from '../../source/actions/in-place.ts';
import {openProject} from '../../source/actions/open.ts';
import {entriesFor} from '../../source/lists/tables.ts';
import {loadProject} from '../../source/workspace/load.ts';
import {makeProject} from '../helpers/project.ts';

const table = `from types import SimpleNamespace as NS
from configs.config_arch import supported_arch

line_kernels = [
    # NS(length=1, factors=[1]),
    NS(length= 24, workgroup_size= 96, factors=(6, 4)), # tuned
    NS(length= 40, factors=[5, 8], twiddle={
        'sp': 'true'}, precision=['sp', 'dp']),
    NS(length= 40, factors=[10, 4], gcn_arch_name=[supported_arch.GFX_90A.value, 'gfx942'], precision='sp', runtime_compile=True)
]
`;
const support =
	'class lds_config(Enum):\n    SIZE_64KiB = 64 * 1024\nclass supported_arch(Enum):\n    GFX_GENERIC = "gfx_generic"\n    GFX_90A = "gfx90a"\n    GFX_942 = "gfx942"\n';
const modern = {'config_line.py': table, 'config_arch.py': support};

function cell({root}, key, arch, precision) {
	const {tables, skipped} = loadProject({source: root});
	if (skipped.length > 0) throw new Error(skipped[0].reason);
	return entriesFor(tables[0].entries, arch, precision).find(entry => entry.key === key)
		?.parameters;
}

const set = (project, change) => project.attempt('write', '--in-place', '--set', change);

function edited({root}, change) {
	const [edit] = previewInPlace(openProject({source: root, overrides: {set: [change]}})).edits;
	return edit.after;
}

test('the exact architecture wins over the generic row, and precision never falls back', async t => {
	const project = makeProject(t, modern);
	t.like((await project.json('list')).sources, [{format: 'rocfft', instances: 3}]);
	t.is(cell(project, '40', 'gfx90a:xnack+', 'f32').factors, '[10, 4]');
	t.is(cell(project, '40', 'gfx90a', 'f64').factors, '[5, 8]');
	t.is(cell(project, '40', 'gfx90a', 'f16'), undefined);
	t.regex(
		(await project.run('plan')).stdout,
		/one ninja step.*5 of 7 kernels[^]*1, 1, 1, 1, 1, 1, 1, 0 entries/,
	);
});

test('an override is added below its row, and restore undoes it byte for byte', async t => {
	const project = makeProject(t, {
		...modern,
		'config_line.py': Buffer.from(`# é\n${table}`.replaceAll('\n', '\r\n'), 'latin1'),
	});
	const before = project.snapshot();
	const {stdout} = await set(project, 'line/24/gfx942/half workgroup_size=192 factors=3,8');
	t.regex(
		stdout,
		/^\+ {4}NS\(length= 24, workgroup_size= 192, factors=\[3, 8], precision=\['hp'], gcn_arch_name=\[supported_arch.GFX_942.value], runtime_compile=True\),$/m,
	);
	t.notRegex(stdout, /^-[^-]/m);
	t.notRegex(project.snapshot()['config_line.py'], /[^\r]\n/);
	t.is(cell(project, '24', 'gfx942', 'f16').workgroup_size, '192');
	await project.run('restore');
	t.deepEqual(project.snapshot(), before);
});

test('changing one cell of a shared row leaves its other cells as they were', async t => {
	const project = makeProject(t, modern);
	await set(project, 'line/40/gfx90a/f32 factors=4,10');
	await set(project, 'line/40/generic/f64 off');
	t.deepEqual(
		['gfx90a', 'gfx942', 'generic'].map(arch => cell(project, '40', arch, 'f32').factors),
		['[4, 10]', '[10, 4]', '[5, 8]'],
	);
	t.is(cell(project, '40', 'generic', 'f64'), undefined);
});

const refused = {
	'line/24/gfx942/f32 factors=5,5': /multiply to 25, not 24/,
	'line/24/gfx1100/f32 workgroup_size=64': /gfx1100 is not in supported_arch/,
	'line/24/gfx942/f32 lds_size_bytes=65536': /cannot be set for one architecture/,
	'line/24/gfx942/f32 off': /falls back on the generic row/,
	'line/24/generic/* workgroup_size=exit(1)': /not a positive number/,
	'line/25/generic/* workgroup_size=64': /has no row 25/,
};
for (const [change, message] of Object.entries(refused)) {
	test(`refuses ${change}`, t => {
		t.throws(() => edited(makeProject(t, modern), change), {message});
	});
}

test('a repeated cell names both lines', async t => {
	const {skipped} = await makeProject(t, {
		...modern,
		'config_line.py': table.replace('length= 40, factors=[5', 'length= 24, factors=[5'),
	}).json('list');
	t.like(skipped, [
		{line: 7, reason: 'this row and the one on line 6 both set line/24/generic/f32; remove one'},
	]);
});

test('an older table takes changes to whole rows only', async t => {
	const project = makeProject(t, {
		'generator.py':
			'def small():\n    line_kernels = [\n        NS(length=24, factors=(6, 4)),\n    ]\n',
	});
	t.regex(
		(await set(project, 'line/24/gfx942/f32 workgroup_size=64')).stderr,
		/one row for every architecture/,
	);
	await set(project, 'line/24/generic/* workgroup_size=64');
	t.regex(project.read('generator.py'), /NS\(length=24, factors=\(6, 4\), workgroup_size=64\),\n/);
});

const namedSizes = {
	'config_lds.py': 'LDS_96k = 96 * 1024 # of one chip\n',
	'config_line.py': `from configs import config_lds
line_kernels = [
    NS(length=24, factors=(6, 4)),
    NS(length=24, factors=(8, 3), lds_size_bytes=config_lds.LDS_96k),
    NS(length=40, factors=(8, 5)),
]
`,
};

test('a named LDS size is read from its module, and written by its name', t => {
	const project = makeProject(t, namedSizes);
	t.like(cell(project, '24-lds96', 'gfx950', 'f32'), {factors: '[8, 3]', lds_size_bytes: '98304'});
	t.is(cell(project, '24', 'gfx950', 'f32').factors, '[6, 4]');
	for (const size of ['98304', 'LDS_96k']) {
		const text = edited(project, `line/40/generic/* lds_size_bytes=${size}`);
		t.regex(text, /factors=\(8, 5\), lds_size_bytes=config_lds\.LDS_96k\)/);
	}
	project.edit('config_line.py', 'LDS_96k', 'LDS_1k');
	t.like(loadProject({source: project.root}).skipped, [{line: 4}]);
});

test('comments in and after a row outlive a change to it, and its removal', t => {
	const row = 'NS(length=24, # why\n       factors=(6, # how\n         4)), # when';
	const project = makeProject(t, {
		'a.py': `line_kernels = [\n    ${row}\n    NS(length=40, factors=(8, 5)),\n]\n`,
	});
	for (const change of ['off', 'factors=3,8']) {
		const text = edited(project, `line/24/generic/* ${change}`);
		t.deepEqual(text.match(/# \w+/g).sort(), ['# how', '# when', '# why']);
	}
});
