import {testWith} from '../../helpers/tools.ts';
import {
	adding,
	mainCalling,
	renderAll,
	runWith,
	tupleProject,
	writeAll,
} from '../../helpers/tuple-shards.ts';

const k = '#include "k.hpp"\n';
const joins = `${k}template <bool, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool C, class A, class B> using conditional_t = typename conditional<C, A, B>::type;
template <class... A, class... B> list<A..., B...> tuple_cat(list<A...>, list<B...>) { return {}; }
template <class A, class B> using tuple_cat_t = decltype(tuple_cat(A{}, B{}));
`;
const ranked = `#include "base.hpp"
template <class T> int rank(T) { return T::id(); }
template <class... R> static void add_device_operation_instances(Out&, list<R...>) { (printf("%d ", BASE + rank(R{})), ...); }
`;
const joined = `template <int N> using pair = list<K<N>, K<N + 1>>;
template <int N> using all = tuple_cat_t<pair<N>, conditional_t<(N > 15), pair<N + 4>, list<K<7>>>>;
`;

/** Each prints `expected` in a plain build. `add` is its entry point, and `more` a sibling's. */
const kinds = {
	'a later overload, a static one and a specialisation are still found': {
		expected: '1 99 77 55 42 33 ',
		'ranked.hpp': ranked,
		'a.cpp': `#define BASE 0\n#include "ranked.hpp"
int rank(K<2>) { return 99; }
static int seventy() { return 70; }
static int rank(K<3>) { return seventy() + 7; }
template <> int K<4>::id() { return 55; }
using Five = K<5>;
int rank(Five);
decltype(0) rank(K<6>) { return 33; }
static int unrelated_state;
int unrelated() { return ++unrelated_state; }
${adding('list<K<1>, K<2>, K<3>, K<4>, K<5>, K<6>>')}`,
		'elsewhere.cc': '#include "base.hpp"\nint rank(K<5>) { return 42; }\n',
	},
	'siblings see neither the overloads nor the static registrar of the other': {
		expected: '101 102 201 299 ',
		'ranked.hpp': ranked,
		'a.cpp': `#define BASE 100\n#include "ranked.hpp"\n${adding('list<K<1>, K<2>>')}`,
		'b.cpp': `#define BASE 200\n#include "ranked.hpp"\nint rank(K<2>) { return 99; }\n${adding('list<K<1>, K<2>>', 'more')}`,
	},
	'pragmas and macros hold where the list and the call stood': {
		expected: '2 2 7 8 9 10 ',
		'a.cpp': `${k}template <int N> struct [[deprecated]] Old : K<N> {};
#define WIDTH (2 * UNIT)
#define UNIT 1
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
using rows = list<K<WIDTH>, Old<2>, K<7>>;
#pragma GCC diagnostic pop
void add(Out& out) {
  add_device_operation_instances(out, rows{});
#undef UNIT
#define UNIT 4
  add_device_operation_instances(out, list<K<WIDTH>, K<9>>{});
#undef UNIT
#define UNIT 5
  add_device_operation_instances(out, list<K<WIDTH>>{});
}`,
	},
	'a name means what it meant at the list, for siblings with lists at different places': {
		expected: '1 2 5 6 ',
		'a.cpp': `${k}constexpr int n = 1;\nnamespace in {\nusing rows = list<K<n>, K<n + 1>>;\nconstexpr int n = 5;\n}\n${adding('in::rows')}`,
		'b.cpp': `${k}constexpr int n = 1;\nnamespace in {\nconstexpr int n = 5;\nusing rows = list<K<n>, K<n + 1>>;\n}\n${adding('in::rows', 'more')}`,
		families: 1,
	},
	"__FILE__, __LINE__ and __COUNTER__ are the original's": {
		expected: /^\S+\/a\.cpp:9 0 \S+\/sub\/\.\.\/where\.hpp 4 7 \S+\/a\.cpp 5 1 $/,
		'sub/rows.hpp': `#include "../where.hpp"\n\n/* two\nlines */ template <int> struct Here { static int id() { where(); return __LINE__; } };\n\nusing rows = list<Here<0>,\n  K<__LINE__>>;\n`,
		'where.hpp': 'static void where() { printf("%s ", __FILE__); }\n',
		'a.cpp': `${k}#include "sub/rows.hpp"
#define PLACE (printf("%s ", __FILE__), __LINE__)
// A comment.
struct Own { static int id() { return PLACE; } };

void add(Out& out) {
  /* Another. */
  printf("%s:%d %d ", __FILE__, __LINE__, __COUNTER__);
  add_device_operation_instances(out, rows{});
  add_device_operation_instances(out, list<Own>{});
  printf("%d ", __COUNTER__);
}`,
	},
	'of two guarded headers, the one that is included counts': {
		expected: '10 20 30 ',
		'small.hpp': 'using rows = list<K<1>, K<2>>;\n',
		'large.hpp': 'using rows = list<K<10>, K<20>, K<30>>;\n',
		'a.cpp': `${k}#ifdef SMALL\n#include "small.hpp"\n#else\n#include "large.hpp"\n#endif\n${adding('rows')}`,
	},
	'lists in forced, system and indirect headers are taken by position': {
		expected: '1 3 4 11 12 21 22 ',
		options: '-include forced.hpp -isystem dependency',
		'forced.hpp': `#pragma once\n${k}using forced = list<K<1>,\n#ifdef NO\nK<2>,\n#endif\n#ifndef NO\nK<3>,\n#endif\nK<4>>;\n`,
		'dependency/system.hpp':
			'template <int N> struct [[deprecated]] Old : K<N> {};\nusing system_rows = list<Old<11>, Old<12>>;\n',
		'outer.hpp': '#include "inner.hpp"\n',
		'inner.hpp': 'template <int N> using inner = list<K<N + 1>, K<N + 2>>;\n',
		'a.cpp': `#include "forced.hpp"\n#include <system.hpp>\n#include "outer.hpp"\nusing local = inner<20>;
void add(Out& out) {
  add_device_operation_instances(out, forced{});
  add_device_operation_instances(out, system_rows{});
  add_device_operation_instances(out, local{});
}`,
	},
	'joined lists give the rows of each part, and of the branch that is taken': {
		expected: '10 11 7 20 21 24 25 30 31 3 40 41 7 ',
		'joins.hpp': `#pragma once\n${joins}`,
		'rows.hpp': `#include "joins.hpp"\n${joined}`,
		'far.hpp': '#include "farther.hpp"\n',
		'farther.hpp': `namespace far { ${joined.replace('N > 15', 'N > 50')} }`,
		'a.cpp': `#include "rows.hpp"\n#include "far.hpp"
void add(Out& out) {
  add_device_operation_instances(out, all<10>{});
  add_device_operation_instances(out, all<20>{});
  add_device_operation_instances(out, tuple_cat(pair<30>{}, typename conditional<true, list<K<3>>, pair<0>>::type{}));
  add_device_operation_instances(out, far::all<40>{});
}`,
	},
	'fillers reach the registrar, and text under #if 0 is ignored': {
		expected: '1 filler 2 filler ',
		'a.cpp': `${k}namespace std { using nullptr_t = decltype(nullptr); }
#if 0
using half_written = list<
#endif
using rows = list<K<1>, std::nullptr_t, K<2>, std::nullptr_t>;
void add(Out& out) {
#if 0
  add_device_operation_instances(out, gone{});
#endif
#ifdef ELSEWHERE
  add_device_operation_instances(out, unseen{});
#endif
  add_device_operation_instances(out, rows{});
}`,
	},
	'what must exist once stays in the dispatcher, and shards use it there': {
		expected: '6 12 4 ',
		'rows.hpp':
			'int from_header() { return 4; }\nstruct H { static int id() { return from_header(); } };\nusing in_header = list<H>;\n',
		'a.cpp': `${k}#include "rows.hpp"
int calls = 0;
namespace { constexpr int unit = 5; int twice(int n) { return 2 * n; } }
struct Plain { Plain(); int n; };
Plain::Plain() : n{1} {}
int next(int step = 1) { return calls += step; }
template <int N> struct S { static int id() { return twice(N * unit) / 2 + next() * Plain().n; } };
template struct K<8>;
extern "C" { static void inner(Out& out) { add_device_operation_instances(out, list<S<1>, S<2>>{}); } }
void add(Out& out) { inner(out); add_device_operation_instances(out, in_header{}); }`,
	},
};

const strict = '-std=c++17 -Wall -Wextra -Wshadow -Wpedantic -Werror';

for (const compiler of ['g++', 'clang++-15']) {
	for (const [name, {expected, options = '', families, ...files}] of Object.entries(kinds)) {
		testWith(compiler)(`${compiler}: ${name}`, async t => {
			const warnings = name.startsWith('a name') ? '-std=c++17' : strict;
			const project = tupleProject(t, files, `${compiler} ${warnings} ${options}`);
			project.write('main.cc', mainCalling('b.cpp' in files ? ['add', 'more'] : ['add']));
			const others = ['main.cc', ...Object.keys(files).filter(file => file.endsWith('.cc'))];
			const plain = await runWith(project, [...others, ...project.paths]);
			if (typeof expected === 'string') t.is(plain, expected);
			else t.regex(plain, expected);

			const {sources, skipped} = project.read();
			t.deepEqual(skipped, []);
			t.is(sources.length, project.paths.length);
			t.is(new Set(sources.map(({prologue}) => prologue)).size, families ?? sources.length);
			const {standIns, shards} = renderAll(sources, 2);
			t.is(
				await runWith(project, [...others, ...writeAll(project, [...standIns, ...shards])]),
				plain,
			);
		});
	}
}

testWith('g++')('rows that are turned off leave the others, and all lines, in place', async t => {
	const project = tupleProject(t, {
		'a.cpp': `${k}using rows = list<K<1>,\n#ifdef NO\nK<2>,\n#else\nK<3>,\n#endif\nK<4>, K<5>>;
void add(Out& out) {
#ifdef NO
  add_device_operation_instances(out, rows{});
#else
  printf("line%d ", __LINE__);
#endif
  add_device_operation_instances(out, rows{});
  add_device_operation_instances(out, list<K<3>, K<3>>{});
  printf("line%d ", __LINE__);
}`,
	});
	project.write('main.cc', mainCalling(['add']));
	const {sources} = project.read();
	const off = sources[0].instances.filter(({text}) => ['K<3>', 'K<5>'].includes(text));
	const {standIns, shards} = renderAll(sources, 1, new Set(off.map(({id}) => id)));
	const files = writeAll(project, [...standIns, ...shards]);
	t.is(await runWith(project, ['main.cc', ...files]), 'line13 1 4 line17 ');
});

testWith('clang-tidy')('NOLINT comments hold, and generated code adds no finding', async t => {
	const project = tupleProject(t, {
		'a.cpp': `${k}template <int> struct P { static int id() { int* p = 0; /* NOLINT */ return p != nullptr; } };
// NOLINTNEXTLINE
void add(Out& out) { int* p = 0; (void)p;
  add_device_operation_instances(out, list<P<1>, P<2>>{}); }\n`,
	});
	const {standIns, shards} = renderAll(project.read().sources, 1);
	const checks = '-checks=-*,modernize-use-nullptr,modernize-avoid-c-arrays,modernize-use-using';
	const tidy = files =>
		project.exec('clang-tidy', [checks, '-warnings-as-errors=*', ...files, '--', '-std=c++17']);
	await t.notThrowsAsync(tidy(writeAll(project, [...standIns, ...shards])));
	const unmarked = standIns[0].replace('int* p = 0; /* NOLINT */', 'int* p = 0;');
	await t.throwsAsync(tidy(writeAll(project, [unmarked])), {message: /use nullptr/});
});

testWith('clang++-19')('an import stays in every shard', async t => {
	const project = tupleProject(
		t,
		{
			'm.cppm':
				'export module m;\nexport template <int N> struct M { static int id() { return N; } };',
			'a.cpp': `${k}import m;\nusing rows = list<M<1>, M<2>>;\n${adding('rows')}`,
		},
		'clang++-19 -std=c++20 -fprebuilt-module-path=.',
	);
	await project.exec('clang++-19', ['-std=c++20', '--precompile', 'm.cppm', '-o', 'm.pcm']);
	project.write('main.cc', mainCalling(['add']));
	const {standIns, shards} = renderAll(project.read().sources, 2);
	const files = writeAll(project, [...standIns, ...shards]);
	t.is(await runWith(project, ['main.cc', 'm.pcm', ...files]), '1 2 ');
});

testWith('nvcc')('nvcc accepts twins, positions, line numbers and rows that are off', async t => {
	const project = tupleProject(
		t,
		{
			'outer.hpp': '#include "inner.hpp"\n',
			'inner.hpp': 'using far = list<K<1>,\n#ifndef NO\nK<2>,\n#endif\nK<3>>;\n',
			'a.cpp': `${k}#include "outer.hpp"\nusing near = list<K<__LINE__>>;
void add(Out& out) {
  add_device_operation_instances(out, far{});
  add_device_operation_instances(out, near{});
}
int main() { Out out{}; add(out); }`,
		},
		'nvcc -x cu -std=c++17 -Werror all-warnings',
	);
	const {sources} = project.read();
	const {standIns, shards} = renderAll(sources, 1, new Set([sources[0].instances[0].id]));
	t.is(await runWith(project, writeAll(project, [...standIns, ...shards])), '2 3 3 ');
});

testWith('clang++-15')('each pass builds the rows that its guards give it', async t => {
	const project = tupleProject(
		t,
		{
			'a.cpp': `${k}struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
template <int N> __attribute__((global)) void kernel() {}
template <int N> struct G { static int id() { return &kernel<N> != nullptr; } };
using rows = list<G<1>
#ifdef __gfx90a__
, G<2>, G<3>
#else
, G<3>
#endif
>;
${adding('rows')}`,
		},
		'clang++-15 -x hip -std=c++17 --offload-arch=gfx90a -nogpuinc -nogpulib -w',
	);

	const [compiler, ...options] = project.flags.words;
	const kernelsIn = async (file, pass) => {
		const {stdout} = await project.exec(compiler, [
			...options,
			pass,
			'-S',
			'-emit-llvm',
			'-o-',
			file,
		]);
		return Array.from(stdout.matchAll(/^define .*kernelILi(\d)E/gm), match => match[1]).join('');
	};
	const built = [];
	for (const file of writeAll(project, renderAll(project.read().sources, 2).shards)) {
		built.push([
			await kernelsIn(file, '--cuda-host-only'),
			await kernelsIn(file, '--cuda-device-only'),
		]);
	}
	t.deepEqual(built, [
		['1', '1'],
		['3', '23'],
	]);
});
