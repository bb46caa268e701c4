import path from 'node:path';
import test from 'ava';
import * as fc from 'fast-check';
import {CppFile} from '../../source/lists/scanner/cpp-file.ts';
import {loadProject} from '../../source/workspace/load.ts';
import {makeProject, sample} from '../helpers/project.ts';
import {cli} from '../helpers/tools.ts';

const numRuns = Number(process.env.FUZZ_RUNS ?? 200);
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

/** Damage must not leak into generated files as an open bracket or `#if`, nor lose an instance. */
function checkRendering(t, source, directory) {
	const context = {directory, dropped: new Set()};
	const {instances, format} = source;
	const shard = source.renderShard([{source, instances}], context);
	for (const {id} of instances) t.true(shard.includes(id), `${id} is not in its shard`);
	if (format.standIn !== 'dispatcher') return;
	for (const text of [shard, source.renderStandIn(context)]) {
		t.true(new CppFile('generated.cpp', text).declarations.length > 0);
	}
}

for (const [file, text] of Object.entries(seeds)) {
	test(`a damaged ${path.basename(file)} is read and rendered, or left whole with a reason`, async t => {
		const {root, write} = makeProject(t, sample);
		const outcomes = {read: 0, leftWhole: 0};
		const check = edits => {
			write(file, mutate(text, edits));
			const {sources, tables, skipped} = loadProject({source: root});
			for (const {line, reason} of skipped) t.true(line >= 1 && reason.length > 0);
			for (const source of sources) checkRendering(t, source, root);
			const isFrom = found =>
				[found.path, found.instances?.[0]?.file].some(name => name?.endsWith(file));
			if ([...sources, ...tables].some(isFrom)) outcomes.read++;
			if (skipped.length > 0) outcomes.leftWhole++;
		};
		await fc.assert(fc.property(mutations, check), {seed: 3, numRuns});
		t.true(outcomes.read > numRuns / 50 && outcomes.leftWhole > 0, JSON.stringify(outcomes));
	});
}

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

/** The cap is many times what linear work needs, and a fraction of what quadratic work would. */
function listUnderCaps(project, ...options) {
	const command = [process.execPath, '--max-old-space-size=256', cli, 'list', ...options];
	return project.exec('sh', ['-c', 'ulimit -t 20; exec "$@"', 'sh', ...command], {reject: false});
}

for (const [name, [file, content, message]] of Object.entries(oversized)) {
	test(`refuses ${name} under a memory and CPU cap`, async t => {
		const {all} = await listUnderCaps(makeProject(t, {[file]: content}), '--all');
		t.regex(all, message);
		t.notRegex(all, /Internal error/);
	});
}

const numbered = (count, write) => Array.from({length: count}, (_, n) => write(n)).join('');
const repetitive = {
	constants: `${'const '.repeat(200_000)}int* x;`,
	assignments: `const int x ${'= y '.repeat(100_000)}();`,
	// These are never closed.
	attributes: `int ${'[['.repeat(100_000)} x;`,
	initialisers: `${' '.repeat(200_000)}int x = ${'f(){} + '.repeat(50_000)} 0;`,
	templates: 'template < void f() {} '.repeat(20_000),
	aliases: numbered(20_000, n => `using name${n} = other${n}; `),
	calls: `void many(Out& out) { ${numbered(5000, n => `const int v${n} = 0; add_device_operation_instances(out, std::tuple<K<${n}>>{}); `)} }`,
};

test('long and repetitive code is read under the same caps', async t => {
	const files = Object.entries(repetitive).map(([name, code]) => [
		`${name}.cpp`,
		`using l = std::tuple<A, B>;\n${call}${code}\n`,
	]);
	const {stdout} = await listUnderCaps(makeProject(t, Object.fromEntries(files)), '--json');
	const {sources, skipped} = JSON.parse(stdout);
	t.is(sources.length, files.length - 1);
	t.like(skipped, [{path: 'attributes.cpp'}]);
});
