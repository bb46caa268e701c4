import {assertSame, countsOf, header, library, writeShards} from '../../helpers/statements.ts';
import {testWith} from '../../helpers/tools.ts';

const strict = '-std=c++17 -Wall -Wextra -Wpedantic -Wredundant-decls -Werror';
const compilers = [`c++ ${strict}`, `clang++-19 -O2 ${strict}`];

function testEach(title, body) {
	for (const command of compilers) {
		const [compiler] = command.split(' ');
		testWith(compiler, 'nm')(`${title} (${compiler})`, t => body(t, command));
	}
}

const include = '#include "k.hpp"\n';

const spellings = {
	'k.hpp': `${header}#define WITH_SEMICOLON(N) template int f<N>();
#define lower(N) MAKE(N)
#define MAKE_pair(N) BOTH(N)
#define NAMED(kind, N) MAKE_##kind(N)
#define OPEN namespace lib {
#define CLOSE }
namespace lib { template <int N> int g() { return -N; } }
`,
	'no_semicolon.cpp': `${include}WITH_SEMICOLON(1)\nWITH_SEMICOLON(2) WITH_SEMICOLON(3)\n`,
	'lower_case.cpp': `${include}namespace {}\n  lower(4);\n  lower(\n    5);\n`,
	'undef.cpp': `${include}#define N 6\nMAKE(N);\n#undef N\n#define N 7\nMAKE(N);\n#undef N\n`,
	'namespace.cpp': `${include}OPEN\ntemplate int g<1>();\ntemplate int g<2>();\nCLOSE\n`,
	'product.cpp': `${include}#define ALL(N) BOTH(N); BOTH(N + 1)\nALL(10);\n`,
	'pasted.cpp': `${include}NAMED(pair, 50);\n`,
	'included.cpp': `${include}#include "lists/included.inst"\n`,
	'lists/included.inst': '#include "more.inc"\n#if 1\nMAKE(20);\n#else\nMAKE(21);\n#endif',
	'lists/more.inc': 'template int f<22>();\r\ntemplate int f<23>();\r\n',
	'single.cpp': `\uFEFF${include}template int f<30>();`,
	'guarded.cpp': `#ifndef ONCE\n#define ONCE\n${include}MAKE(40);\n#endif\n#ifndef ONCE\nMAKE(41);\n#endif\nMAKE(42);\n`,
};

testEach('instantiations are read however they are written', async (t, command) => {
	const {sources} = await assertSame(t, library(t, spellings, command));
	t.deepEqual(countsOf(sources), {
		no_semicolon: 3,
		lower_case: 2,
		undef: 2,
		namespace: 2,
		product: 4,
		pasted: 2,
		included: 3,
		single: 1,
		guarded: 2,
	});
});

const definitions = {
	'k.hpp': `${header}struct Limits { static const int most; Limits(); virtual ~Limits(); int size() const; int a, b; };
template <int N> int use();
extern const int declared;
#define WRAP(name, N) extern "C" int name() try { return f<N>(); } catch (...) { return 0; }
`,
	'a.cpp': `${include}const int Limits::most = 8;
const int declared = 9;
int counter = 0;
int table[2]{3, 4};
int (*pointer)(int) = nullptr;
const int factor = 2;
static int noise = printf("once ");
Limits::Limits() : a{1}, b(2) {}
Limits::~Limits() = default;
int Limits::size() const { return a + b + noise; }
bool operator<(const Limits& x, const Limits& y) { return x.a < y.a; }
namespace { int twice(int x) { return factor * x; } }
int next(int step = 1) {
#define STEP 10
#if STEP > 5
  if (step > 0) {
#else
  if (step < 0) {
#endif
    counter += step;
  }
  return counter;
}
template <int N> int use() { return twice(N) + STEP * next() + Limits::most + table[1] + (Limits() < Limits()) + !pointer; }
template int use<1>();
template int use<2>();
MAKE(1);
WRAP(wrapped, 1)
extern "C" { int in_block() { return use<2>(); } }
`,
	'main.cpp': `${include}extern "C" int wrapped();\nextern "C" int in_block();
int main() { int first = use<1>(); int second = use<2>(); printf("%d %d %d %d %d", first, second, wrapped(), in_block(), declared); }\n`,
};

testEach('what must exist once stays in the stand-in', async (t, command) => {
	const {output} = await assertSame(t, library(t, definitions, command));
	t.is(output, 'once 25 37 1 47 9');
});

const declarators = {
	'k.hpp': `${header}struct Pair { Pair(int, int); int get() const; operator bool() const; int a; };
template <class T> struct Box { Box(T); ~Box(); T value; };
template <int N> int use();
`,
	'a.cpp': `${include}static struct Start { Start() { printf("start "); } } start;
int first = 1, second = 2;
Pair::Pair(int x, int y) try : a{x + y} {} catch (...) {}
auto Pair::get() const -> int { return a; }
Pair::operator bool() const { return true; }
constexpr int one = 1;
Pair pair(one, 3);
struct Pair other{4, 5};
int (Pair::*getter)() const = &Pair::get;
thread_local int local = 6;
enum class Kind : int;
enum class Kind : int { one = 1, two };
struct alignas(8) Derived final : Pair { using Pair::Pair; };
static int helper(int, int (*)(int) = nullptr);
int helper(int x, int (*)(int)) { return x; }
Box(const char*) -> Box<long>;
template <> Box<int>::Box(int x) : value{x} {}
template <> Box<int>::~Box() {}
template <class T, bool = (sizeof(T) < 8)> int size(T = T{}) { return sizeof(T); }
[[nodiscard]] int operator""_k(unsigned long long) { return 1000; }
template <int N> int use() {
  return (pair.*getter)() + other.a + local + int(Kind::two) + helper(N) + Box<int>(7).value + size<char>() + 1_k;
}
template int use<1>();
template int use<2>();
`,
	'main.cpp': `${include}int main() { printf("%d %d", use<1>(), use<2>()); }\n`,
};

testEach('unusual declarations are told apart', async (t, command) => {
	const {sources, output} = await assertSame(t, library(t, declarators, command));
	t.deepEqual(countsOf(sources), {a: 4});
	t.is(output, 'start 1030 1031');
});

const specialisations = {
	'k.hpp': `${header}template <int N> struct Tile { static constexpr int size = 1; static int count; int get(); };
template <int N> int area() { return Tile<N>::size + Tile<N - 1>::size + f<N - 1>(); }
#define TUNED(N, S) template <> struct Tile<N> { static constexpr int size = S; }; \\
  template <> int f<N>() { return S * 100; } template int area<N>()
`,
	'a.cpp': `${include}TUNED(1, 10);\nTUNED(2, 20);\nTUNED(3, 30);
template <> int Tile<9>::count = 5;
template <> int Tile<9>::get() { return count; }
template <> inline int f<7>() { return 70; }
template <>
int f<8>() { return f<7>() + Tile<9>().get(); }
`,
	'main.cpp': `extern "C" int printf(const char*, ...);\ntemplate <int N> int area();\ntemplate <int N> int f();
int main() { printf("%d %d %d", area<2>(), area<3>(), f<8>()); }\n`,
};

testEach('a specialisation is seen by every shard, and defined in one', async (t, command) => {
	const {output} = await assertSame(t, library(t, specialisations, command), 3);
	t.is(output, '1030 2050 75');
});

const places = {
	'k.hpp': `${header}template <int N> void tell();
inline const char* header_file() { return __FILE__; }
#define TELL(N) template <> void tell<N>() { printf("%s:%d ", __FILE__, __LINE__); }
#define TWICE(N) TELL(N) TELL(N + 10)
`,
	'a.cpp': `${include}/* two
lines */ TELL(1)
#if 0
TELL(9)
#else
TWICE(2)
#endif
#include "sub/list.inc"
template <int N> void later() { printf("%d %d %s", __LINE__, __COUNTER__, header_file()); }
template void later<1>();
`,
	'sub/list.inc': '\nTELL(3)\n',
	'main.cpp': `template <int N> void tell();\ntemplate <int N> void later();
int main() { tell<1>(); tell<2>(); tell<12>(); tell<3>(); later<1>(); }\n`,
};

testEach('__FILE__, __LINE__ and __COUNTER__ keep their values', async (t, command) => {
	const project = library(t, places, command, 'a b é');
	const {output} = await assertSame(t, project, 3);
	t.is(
		output.replaceAll(project.root, ''),
		'/a.cpp:3 /a.cpp:7 /a.cpp:7 /sub/list.inc:2 10 0 /k.hpp',
	);
});

const siblings = {
	'k.hpp': `${header}template <int N> struct Common { int g() { return N; } };\n`,
	'a.cpp': `${include}template struct Common<0>;\ntemplate int f<1>();\n`,
	'b.cpp': `// Another comment\n${include}template struct Common< 0 >;\ntemplate int f<3>();\n`,
};

testEach('siblings share shards, also where they repeat a statement', async (t, command) => {
	const {sources} = await assertSame(t, library(t, siblings, command));
	t.is(sources[0].prologue, sources[1].prologue);
});

const exported = `template <class T> struct Base { virtual ~Base() {} int size() { return 1; } int other(); };
template <class T> int Base<T>::other() { return 2; }
template <class T> struct Derived : Base<T> { int sum() { return this->size() + this->other(); } };
#define api __attribute__((visibility("default")))
`;

testEach('an instance that another shard uses is still exported', async (t, command) => {
	const files = api => ({
		'k.hpp': exported,
		'a.cpp': `${include}template struct ${api} Base<int>;\ntemplate struct ${api} Derived<int>;\n`,
	});
	await assertSame(t, library(t, files('api'), `${command} -fvisibility=hidden`));
	await assertSame(t, library(t, files(''), `${command} -fvisibility-inlines-hidden`));
});

testWith('c++', 'nm')('the stand-in does not instantiate what a shard holds', async t => {
	const project = library(t, {'a.cpp': `${include}BOTH(1);\nint call() { return f<1>(); }\n`});
	const [standIn] = writeShards(project, (await project.readFully()).sources);
	await project.compile(['-c', standIn, '-o', 'stand-in.o']);
	t.regex((await project.exec('nm', ['-C', 'stand-in.o'])).stdout, /U int f<1>\(\)/);
});
