import test from 'ava';
import {loadProject} from '../../../source/workspace/load.ts';
import {
	buildTest,
	built,
	cmakeLists,
	configured,
	listHeader,
	makeProject,
	outputFor,
	sample,
	sampleOutput,
} from '../../helpers/project.ts';
import {testWith} from '../../helpers/tools.ts';

const inLib = body => `#include "kernel.hpp"\nnamespace lib {\n${body}\n}\n`;
const adding = list =>
	`void add_op_f16(Out& out) { add_device_operation_instances(out, ${list}{}); }`;
const read = (t, text, extra = {}) =>
	loadProject({
		source: makeProject(t, {
			'include/kernel.hpp': sample['include/kernel.hpp'],
			'op.cpp': text,
			...extra,
		}).root,
	});
const rowsOf = project =>
	project.sources.flatMap(source =>
		source.instances.filter(({isActive}) => isActive).map(({text}) => text),
	);

const spellings = {
	'a literal tuple': adding('std::tuple<A, B>'),
	'an alias of an alias template with a default': `template <class T = int> using l = std::tuple<A, B>;\nusing m = l<>;\n${adding('m')}`,
	'a typedef': `typedef std::tuple<A, B> l;\n${adding('l')}`,
	'leading commas and commented-out rows': `using l = std::tuple<\nA // , X\n/* , Y<1, 2> */\n, B>;\n${adding('l')}`,
	'a comma inside an #if': `using l = std::tuple<A\n#if defined __cplusplus && (1 < 2)\n, B\n#endif\n>;\n${adding('l')}`,
	'#if 0 with no comma before it': `using l = std::tuple<A, B\n#if 0\nX, Y\n#endif\n>;\n${adding('l')}`,
	'a list in another namespace': `namespace a::b { using l = std::tuple<A, B>; }\n${adding('a::b::l')}`,
};
for (const [name, body] of Object.entries(spellings)) {
	test(`reads ${name}`, t => t.deepEqual(rowsOf(read(t, inLib(body))), ['A', 'B']));
}

test('nested brackets and comparisons stay inside their row', t => {
	t.deepEqual(rowsOf(read(t, inLib(adding('std::tuple<K<S<4,64,1>, (3 > 2)>, K<1 << 2>>')))), [
		'K<S<4, 64, 1>, (3 > 2)>',
		'K<1 << 2>',
	]);
});

const leftWhole = {
	'a call that only the host pass has': [
		`#ifndef __gfx94__\n${adding('std::tuple<A>')}\n#endif`,
		4,
		/host and device/,
	],
	'a computed list': [`using l = product_t<X, Y>;\n${adding('l')}`, 3, /not a list/],
	'two lists that only the compiler can choose between': [
		`#ifdef __clang__\nusing l = std::tuple<A>;\n#else\nusing l = std::tuple<B>;\n#endif\n${adding('l')}`,
		6,
		/more than once/,
	],
	'a static variable that a row needs': [
		`static int n;\nstruct A { int id() { return ++n; } };\n${adding('std::tuple<A>')}`,
		3,
		/only once/,
	],
	'a counter in a list': [
		`using l = std::tuple<K<__COUNTER__>>;\n${adding('l')}`,
		3,
		/__COUNTER__/,
	],
	'a counter that a function has moved on': [
		`int f() { return __COUNTER__; }\nconstexpr int n = __COUNTER__;\n${adding('std::tuple<K<n>>')}`,
		4,
		/__COUNTER__/,
	],
	'a macro among the rows': [
		`using l = std::tuple<A,\nROWS(4)>;\n${adding('l')}`,
		4,
		/any number of rows/,
	],
	'a missing comma': [`using l = std::tuple<A<1>\nB<2>>;\n${adding('l')}`, 3, /comma/],
	'an unnamed namespace': [
		`namespace { struct A {}; }\n${adding('std::tuple<A>')}`,
		3,
		/unnamed namespace/,
	],
	'a local alias': [
		'void add(Out& out) {\nusing A = int;\nadd_device_operation_instances(out, std::tuple<A>{}); }',
		5,
		/inside the function/,
	],
	'an unclosed #if': [`#if X\n${adding('std::tuple<A>')}`, 3, /never closed/],
	'nesting past the limit': [
		`${adding('std::tuple<A>')}\nint x = ${'('.repeat(100_000)}`,
		4,
		/limit of 256/,
	],
};
for (const [name, [body, line, reason]] of Object.entries(leftWhole)) {
	test(`leaves a file whole for ${name}, with the line and the reason`, t => {
		const {sources, skipped} = read(t, inLib(body));
		t.deepEqual([sources.length, skipped[0].line], [0, line]);
		t.regex(skipped[0].reason, reason);
	});
}

const savedAs = {
	CRLF: text => text.replaceAll('\n', '\r\n'),
	'a byte-order mark': text => `\uFEFF${text}`,
	tabs: text => text.replaceAll('  ', '\t'),
	'Latin-1 comments': text => Buffer.from(`// Müller's café\n${text}`, 'latin1'),
};
for (const [name, save] of Object.entries(savedAs)) {
	test(`files saved with ${name} give the same instances`, t => {
		const ids = files =>
			loadProject({source: makeProject(t, files).root}).sources.flatMap(source =>
				source.instances.map(({id}) => id),
			);
		const saved = ids(
			Object.fromEntries(Object.entries(sample).map(([file, text]) => [file, save(text)])),
		);
		t.is(saved.length, 8);
		t.deepEqual(saved, ids(sample));
	});
}

buildTest('run-time guards, early defines and relative includes are kept', async t => {
	const project = await built(t, {
		'src/local.hpp': 'constexpr int local_tile = TILE;\n',
		'src/op_f16.cpp': `#define TILE 7\n#include "local.hpp"\n${inLib(`void add_op_f16(Out& out) {
  if (out.count == 0) add_device_operation_instances(out, std::tuple<Kernel<F16, local_tile>>{});
  if (out.count == 0) add_device_operation_instances(out, std::tuple<Kernel<F16, 9>>{});
}`)}`,
	});
	t.is(await project.output(), '16/7/1 32/64/4 32/16/1 32/32/2 32/128/8 ');
	t.is(project.generated().filter(name => name.startsWith('op_')).length, 2);
});

buildTest('a dispatcher instantiates none of its rows', async t => {
	const project = await configured(t, {
		'include/tiles.hpp': listHeader(['Kernel<T, 0>', 'Kernel<T, 1>']),
	});
	await project.run('write', '--shards', '2');
	const standIn = project.generated().find(name => name.startsWith('op_f16'));
	await t.notThrowsAsync(project.ninja(`CMakeFiles/ops.dir/shard-tui/sources/${standIn}.o`));
	await t.throwsAsync(project.ninja(), {message: /a tile cannot be empty/});
});

testWith(
	'cmake',
	'ninja',
	'clang++-15',
)('generated code is clean under -Weverything -Werror', async t => {
	const flags =
		'-Weverything -Werror -Wno-c++98-compat -Wno-c++98-compat-pedantic -Wno-missing-prototypes';
	const project = await built(
		t,
		{'CMakeLists.txt': cmakeLists(`target_compile_options(ops PRIVATE ${flags})`)},
		['-DCMAKE_CXX_COMPILER=clang++-15'],
	);
	t.is(await project.output(), sampleOutput);
	await project.run('build', '--generic-only');
	t.is(await project.output(), outputFor('16/1'));
});

buildTest('generic-only keeps the row whose vector widths are 1, not the first', async t => {
	const project = await configured(t);
	t.regex((await project.run('build', '--generic', 'f32')).stdout, /3 instances turned off/);
	t.is(await project.output(), '16/64/4 16/16/1 16/32/2 16/128/8 32/16/1 ');
});

test('a list without a generic row keeps every row, and the nearest is named', async t => {
	const project = makeProject(t, {
		...sample,
		'include/tiles.hpp': listHeader(['Kernel<T, 64, 4>', 'Kernel<T, 32, 2>']),
	});
	const {dropped, notices} = await project.json('plan', '--generic-only');
	t.is(dropped, 0);
	t.regex(notices[0], /no generic row.*tiles\.hpp:5/);
});

buildTest(
	'a precision that is turned off leaves its function defined, and plain ninja says so',
	async t => {
		const project = await configured(t);
		await project.run('write', '--precision', 'HALF');
		t.regex((await project.ninja()).stdout, /4 instances turned off/);
		t.is(await project.output(), '16/64/4 16/16/1 16/32/2 16/128/8 ');
		await project.run('build', '--precision', 'all');
		t.is(await project.output(), sampleOutput);
	},
);
