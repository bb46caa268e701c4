import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import * as fc from 'fast-check';
import {readTrace} from '../../source/build/trace.ts';
import {lastBuild, parseNinjaLog} from '../../source/project/ninja-log.ts';
import {loadProject} from '../../source/workspace/load.ts';
import {makeProject, sample, scratch} from '../helpers/project.ts';
import {cli} from '../helpers/tools.ts';

const numRuns = Number(process.env.FUZZ_RUNS ?? 400);
const pieces = [
	'<',
	'>',
	'(',
	')',
	'{',
	'}',
	'[',
	']',
	',',
	';',
	'"',
	"'",
	'\\\n',
	'\n',
	'/*',
	'//',
	'R"(',
	'\n#if X\n',
	'\n#else\n',
	'\n#endif\n',
	'\n#',
	'::',
	'\0',
	'template ',
	'using ',
	'=',
	'\t',
	'- ',
];
const mutations = fc.array(fc.tuple(fc.nat(2000), fc.nat(6), fc.constantFrom('', ...pieces)), {
	minLength: 1,
	maxLength: 4,
});
const mutate = (text, edits) =>
	edits.reduce(
		(current, [at, length, piece]) =>
			current.slice(0, at % current.length) + piece + current.slice((at % current.length) + length),
		text,
	);

const seeds = {
	'include/tiles.hpp': sample['include/tiles.hpp'],
	'src/op_f16.cpp': sample['src/op_f16.cpp'],
	'marked.cpp':
		'#include "kernel.hpp"\nnamespace lib {\n// begin\nMAKE(a,\n b);\n// split\ntemplate struct Kernel<F16, 2>;\n// end\n}\n',
	'table.py':
		"a_kernels = [\n  NS(length=[4, 8], factors=(2, 2), twiddle={'sp': 'true'}), # note\n  NS(length=8, factors=[8], precision=['sp'])]\n",
	'logic.yaml':
		'- {MinimumRequiredVersion: 4.0.0}\n- chip\n- gfx908\n- [Device 1]\n- DataType: 0\n- - A: 1\n  - A: 2\n- [0]\n',
};
for (const [file, text] of Object.entries(seeds)) {
	test(`a damaged ${path.basename(file)} is read or left whole, and never crashes a reader or a renderer`, t => {
		const {root, write} = makeProject(t, sample);
		fc.assert(
			fc.property(mutations, edits => {
				write(file, mutate(text, edits));
				const {sources, skipped} = loadProject({source: root});
				t.true(skipped.every(({line, reason}) => line >= 1 && reason.length > 0));
				const context = {directory: root, dropped: new Set()};
				for (const source of sources)
					t.is(
						typeof (
							source.renderStandIn(context) +
							source.renderShard([{source, instances: source.instances}], context).prologue
						),
						'string',
					);
			}),
			{seed: 3, numRuns},
		);
	});
}

test('a damaged ninja log gives only sound entries', t => {
	const body = '0\t10\t1700000000000000000\ta.o\tabc\n5\t900\t1700000000900000000\tb c.o\tdef\n';
	fc.assert(
		fc.property(mutations, edits => {
			t.true(
				lastBuild(parseNinjaLog(`# ninja log v5\n${mutate(body, edits)}`, 'log')).every(
					({start, end}) => start >= 0 && end >= start,
				),
			);
		}),
		{seed: 5, numRuns},
	);
});

test('a damaged trace is refused, or gives finite totals', async t => {
	const file = path.join(scratch(t), 'trace.json');
	const text = JSON.stringify({
		traceEvents: [
			{ph: 'X', name: 'InstantiateClass', ts: 1, dur: 5, args: {detail: 'a<b>'}},
			{ph: 'X', name: 'Frontend', ts: 0, dur: 9},
		],
	});
	await fc.assert(
		fc.asyncProperty(mutations, async edits => {
			fs.writeFileSync(file, mutate(text, edits));
			const trace = await readTrace(file).catch(() => undefined);
			t.true(
				!trace || [trace.frontEndSeconds, ...Object.values(trace.templates)].every(Number.isFinite),
			);
		}),
		{seed: 9, numRuns},
	);
});

const call = 'void add(Out& out) { add_device_operation_instances(out, l{}); }\n';
const oversized = {
	'a file of 20 MB': ['big.cpp', ' '.repeat(20 * 2 ** 20), /limit of 16 MB/],
	'a million open braces': ['deep.cpp', call + '{'.repeat(1e6), /limit of 256/],
	'a million open angle brackets': [
		'deep.cpp',
		`using l = std::tuple${'<'.repeat(1e6)};\n${call}`,
		/check its brackets/,
	],
	'a million spaces in a declaration': [
		'wide.cpp',
		`int${' '.repeat(1e6)}x;\n${call}`,
		/not a list/,
	],
	'a name of a million letters': [
		'wide.cpp',
		`int ${'x'.repeat(1e6)} y;\n${call}`,
		/not a list|only once/,
	],
	'deeply nested #if': ['deep.cpp', '#if 1\n'.repeat(1e5) + call, /limit of 256/],
	'an alias of itself': ['loop.cpp', `using l = l;\n${call}`, /limit of 32/],
	'deeply nested Python': ['deep.py', `a = [NS(factors=${'['.repeat(1e6)}`, /limit of 32/],
	'a config of 2 MB': ['shard-tui.config.yaml', '#'.repeat(2 ** 21), /limit of 1 MB/],
	'a config that expands through aliases': [
		'shard-tui.config.yaml',
		Array.from(
			{length: 30},
			(_, n) => `a${n}: &a${n} [${n ? `*a${n - 1}, *a${n - 1}` : 'x'}]`,
		).join('\n'),
		/alias/,
	],
	'a matrix of 10^12 rows': [
		'shard-tui.config.yaml',
		JSON.stringify({
			lists: {
				big: {
					target: 't',
					matrix: [Object.fromEntries([...'abcdef'].map(axis => [axis, [...Array(100).keys()]]))],
				},
			},
		}),
		/limit of 100000/,
	],
};
for (const [name, [file, content, message]] of Object.entries(oversized)) {
	test(`refuses ${name} under a memory and CPU cap`, async t => {
		const project = makeProject(t, {[file]: content});
		const {all} = await project.exec(
			'sh',
			[
				'-c',
				'ulimit -t 20; exec "$@"',
				'sh',
				process.execPath,
				'--max-old-space-size=256',
				cli,
				'list',
			],
			{reject: false},
		);
		t.regex(all, message);
		t.notRegex(all, /Internal error/);
	});
}
