import path from 'node:path';
import test from 'ava';
import {digest} from '../../../source/support/files.ts';
import {loadProjectFully} from '../../../source/workspace/expansion.ts';
import {markerProject} from '../../helpers/own-splitting.ts';
import {buildTest, makeProject} from '../../helpers/project.ts';
import {countsOf, header, library, render} from '../../helpers/statements.ts';
import {testWith} from '../../helpers/tools.ts';

const compilerTest = testWith('c++');
const include = '#include "k.hpp"\n';
const two = 'MAKE(1);\nMAKE(2);\n';

const refused = {
	counter: ['#define NEXT(N) MAKE(__COUNTER__ + N)\nNEXT(1);\nNEXT(2);\n', 3, /__COUNTER__/],
	hidden_counter: [
		'#include "id.hpp"\ntemplate int f<id>();\ntemplate int f<id>();\n',
		3,
		/__COUNTER__/,
	],
	state: [
		`static int calls;\ntemplate <int N> int g() { return ++calls; }\n${two}`,
		2,
		/own copy of the variable calls/,
	],
	deduced: [
		`auto one() { return 1; }\ntemplate <int N> int g() { return one(); }\n${two}`,
		2,
		/return type is deduced/,
	],
	several: [
		`int a = 1, b = 2;\ntemplate <int N> int g() { return b; }\n${two}`,
		2,
		/several variables/,
	],
	twice: ['const int n = 1;\n#define n (n + 1)\nBOTH(n);\n', 4, /macro n names itself/],
	line: [`#line 70\n${two}`, 2, /own line numbers/],
	divided: [
		`#if 1\nint g(int) {\n#else\nint g(long) {\n#endif\nreturn 0; }\n${two}`,
		4,
		/#if divides/,
	],
	failing: [`#error not for this platform\n${two}`, 1, /preprocessor fails.*not for this platform/],
	unclosed: [`${two}int g() {\n`, 4, /never closed/],
	missing: ['#include "later.inst"\n', 2, /later\.inst, which does not exist/],
};

compilerTest('what cannot be split safely is left whole, with its line and reason', async t => {
	const files = Object.fromEntries(
		Object.entries(refused).map(([name, [text]]) => [`${name}.cpp`, include + text]),
	);
	const {sources, skipped} = await library(t, {
		...files,
		'id.hpp': '#define id __COUNTER__\n',
	}).readFully();
	t.deepEqual(sources, []);
	t.is(skipped.length, Object.keys(refused).length);
	for (const entry of skipped) {
		const [, line, reason] = refused[path.parse(entry.path).name];
		t.regex(entry.reason, reason);
		t.is(entry.line, line, entry.reason);
	}
});

test('neither written-out statements nor ordinary files need the preprocessor', t => {
	const {sources, pending, skipped} = library(t, {
		'k.hpp': `${header}#define REGISTER(name) int name = 1\n#define CHECK(x) template <class T> void x(T)\n`,
		'plain.cpp': `${include}namespace a {\nusing T = int;\n}\ntemplate int f<1>();\ntemplate int f<2>();\n`,
		'ordinary.cpp': `${include}REGISTER(x);\nCHECK(y);\nINSTANTIATE_TEST_SUITE_P(a, b);\nTEST(a, b) { f<1>(); }\n`,
		'declared.cpp': `${include}extern template int f<1>();\ntemplate <> struct Hash<int> {};\n`,
	}).look();
	t.deepEqual({pending, skipped}, {pending: [], skipped: []});
	t.deepEqual(countsOf(sources), {plain: 2});
});

compilerTest('a statement keeps the id that earlier versions gave it', async t => {
	const text = `${include}namespace a {\n#if 1\nMAKE( 1 );\n#endif\nMAKE(2);\n}\n`;
	const [{instances}] = (await library(t, {'a.cpp': text}).readFully()).sources;
	const statement = '#if 1\nnamespace a {\nMAKE(1);\n}\n#endif';
	t.is(instances[0].id, digest('a.cpp', 10) + digest(statement));
});

compilerTest('the instances of a macro have their own text, and group by arguments', async t => {
	const project = library(t, {
		'a.cpp': `#define EACH(M) M(float); M(double)
#define CLASSES(T) template class __attribute__((visibility("default"))) ns::Base<T, 2>; template class Fast<T, 2>
#define COPY(T) template void copy(const Matrix<T>* from, T* to)
#define FILL(T) template void fill(T value, Matrix<T>* to)
EACH(CLASSES);
EACH(COPY);
EACH(FILL);
`,
	});
	t.deepEqual(countsOf(project.look().sources), {a: 3});
	const [{instances}] = (await project.readFully()).sources;
	const groups = [...new Set(instances.map(({group}) => group))];
	t.deepEqual(
		instances.map(({kernel, group, line}) => `${kernel} ${groups.indexOf(group)} ${line}`),
		[
			'Base 0 5',
			'Fast 0 5',
			'Base 1 5',
			'Fast 1 5',
			'copy 2 6',
			'copy 3 6',
			'fill 2 7',
			'fill 3 7',
		],
	);
	t.is(instances[2].text, 'template class ns::Base<double, 2>;');
});

compilerTest('an edit changes only the shard of the statement', async t => {
	const text = `${include}namespace {}\n#if 1\nMAKE(1);\n// the second\nMAKE(2);\nBOTH(3); // NOLINT\n#endif\nint version() { return 1; }\n`;
	const project = library(t, {'a.cpp': text});
	const before = render((await project.readFully()).sources, 4);
	const changedBy = async (from, to) => {
		project.write('a.cpp', text.replace(from, to));
		const after = render((await project.readFully()).sources, 4);
		return Object.keys(after).filter(name => after[name] !== before[name]);
	};
	t.deepEqual(await changedBy('MAKE(2)', 'MAKE(5)'), ['a.stand-in.cpp', 'a.1.cpp']);
	t.deepEqual(await changedBy('the second', 'number two'), ['a.1.cpp']);
	t.deepEqual(await changedBy('return 1;', '\nreturn 2;'), ['a.stand-in.cpp']);
	t.deepEqual(await changedBy('#endif', '\n\n#endif'), ['a.stand-in.cpp']);
	t.regex(before['a.3.cpp'], /f<3 \+ 100>\(\); \/\/ NOLINT\n/);
});

test('a very long line is read in linear time', t => {
	const words = ['const ', 'a::', '{} ', 'X\n', '<', 'X() '].map(word => word.repeat(20_000));
	const files = words.map((text, index) => [
		`a${index}.cpp`,
		`template int f<1>();\ntemplate int f<2>();\n${text} x;\n`,
	]);
	const {sources, pending} = library(t, Object.fromEntries(files)).look();
	t.is(new Set([...pending, ...sources.map(source => source.path)]).size, words.length);
});

buildTest('comments are markers only where the project splits the file', async t => {
	const marked = 'src/run.instantiate.cpp';
	const files = {
		...markerProject,
		[marked]: markerProject[marked].replace(
			'// the small',
			'extern "C" int version() { return 1; }\n$&',
		),
		'src/whole.cpp': `template <int N> int f() { return N; }\ntemplate int f<1>();\n// begin\ntemplate int f<2>();\n// split-K\ntemplate int f<3>();\n// end of file\n`,
		'CMakeLists.txt': markerProject['CMakeLists.txt'].replace('${pieces}', '$& src/whole.cpp'),
	};
	const {build} = await makeProject(t, files).configure();
	const {sources} = await loadProjectFully({build});
	t.deepEqual(
		sources.map(({pieces, instances, standInHasCode}) => [
			pieces?.map(piece => piece.length),
			instances.length,
			standInHasCode,
		]),
		[
			[[1, 3], 4, true],
			[undefined, 3, false],
		],
	);
});
