import test from 'ava';
import {readUnitFacts} from '../../source/safety/unit/facts.ts';
import {UnitText} from '../../source/safety/unit/text.ts';

const variablesIn = (code, isDevicePass = false) =>
	readUnitFacts(new UnitText(`# 1 "a.cpp"\n${code}\n`, '/'), isDevicePass).variables;

const stateIn = (...parts) =>
	variablesIn(...parts)
		.filter(({isReached, isWritten}) => isReached && isWritten)
		.map(({name}) => name);

// Each leaves a reader that miscounts brackets in the wrong place.
const awkward = String.raw`
namespace std __attribute__((visibility("default"))) { template <class T> int count(T) { return 0; } }
template <class T, int N = (1 > 2), bool = sizeof(T) >= 2> struct A { A() : a{1}, b{2} {} int a, b; };
inline bool operator<(A<int> a, A<int> b) noexcept(true) { return a.a < b.a; }
inline auto g() -> decltype(A<int>{}) try { return {}; } catch (...) { return {}; }
template <class T> requires requires(T t) { t.x; } void h(T = {}) {}
const char* raw = R"x(}" static int v; {)x", quote = '"', brace = '{'; long big = 1'000'000;
extern "C" { int c(int); }
`;

test('finds a variable however it is declared', t => {
	const declarations = [
		'static int v;',
		'int static v = f(1, 2);',
		'static int w = 1, *u, v;',
		'static Type v(other);',
		'static std::map<int, std::function<int(int)>> v{{1, nullptr}};',
		'static const char* v = "text";',
		'static int (*v[4])(int);',
		'static decltype(f(1)) v;',
		'static auto v = [n = 0]() mutable { return ++n; };',
		'static struct S { int n; } v;',
		'static struct S v = {1};',
		'static enum { on, off } v;',
		'alignas(16) static float v[4][4];',
		'static int v __attribute__((aligned(8))) = 1;',
		'thread_local static int v;',
		'template <class T> static T v;',
		'namespace a::b { namespace { inline namespace c { int v; } } }',
		'extern "C" { static int v; }',
		'static int use() { static thread_local int v; return ++v; }',
		'static int use() { if (1) { [[maybe_unused]] static Type v{}; take(v); } }',
		'namespace { template <class T> struct use { void run() { static int v(1); v++; } }; }',
		'constexpr auto use = [] { static int v; return ++v; };',
	];
	for (const declaration of declarations) {
		const code = `${awkward}${declaration}\nvoid root() { use(v); }`;
		t.deepEqual(stateIn(code), ['v'], declaration);
	}

	t.deepEqual(stateIn(`${awkward}static int count(5);\nvoid root() { ++count; }`), ['count']);
});

test('passes what cannot change, what exists once, and what nothing reaches', t => {
	const declarations = [
		'static const int v = 1;',
		'static char* const v = nullptr;',
		'static constexpr Type v{};',
		'static int v(int);',
		'static Type v(Other); static Type v(Other) { return {}; }',
		'template <int J, class U> static inline store<J, U> v(store<J, U>*);',
		'static Type v(store<1>&);',
		'namespace { struct use { static Type v(Other); }; }',
		'inline int v;',
		'extern int v;',
		'struct use { static inline int v; };',
		'inline int use() { static int v; return ++v; }',
		'static int w; static int other() { return ++w; }',
		'static int w; template <class T> struct Other { int f() { return ++w; } };',
		'static int w; inline int use(int w) { return ++w; }',
		'static int w[] = {1, 2}; inline int use(int i) { int x = w[i]; return x * w[0]; }',
	];
	for (const declaration of declarations)
		t.deepEqual(stateIn(`${awkward}${declaration}\nvoid root() { use(v); }`), [], declaration);
});

test('follows aliases, members, operators and hidden names to a variable', t => {
	const paths = [
		'inline int f() { return ++v; } template <class> struct K { int g() { return f(); } }; using use = K<int>;',
		'template <class> struct use { int g(); }; template <class T> int use<T>::g() { return ++v; }',
		'struct K { int g() { return ++v; } }; typedef K use;',
		'inline int operator+(K, K) { return ++v; }',
		'inline int use() { { int v = 0; } return ++v; }',
		'inline int use(int v) { return ::v += v; }',
		'static int& use = v;',
	];
	for (const path of paths)
		t.deepEqual(stateIn(`static int v;\n${path}\ntemplate void root<use>();`), ['v'], path);
});

test('counts an array as changed wherever a reference to it may escape', t => {
	const bodies = ['v[0] = 1;', 'fill(v);', 'swap(v[0], x);', 'int& r = v[0];', 'return v[0];'];
	for (const body of bodies)
		t.deepEqual(stateIn(`static int v[2] = {1, 2};\nint& root() { ${body} }`), ['v'], body);
});

test('gives the place that the preprocessor names', t => {
	const [variable] = variablesIn('int a;\n# 40 "dir/b.hpp" 1\n\n#pragma once\nstatic int v;');
	t.like(variable, {file: '/dir/b.hpp', line: 42});
});

test('reads a declaration of 200,000 words', t => {
	const words = 'const '.repeat(200_000);
	t.deepEqual(stateIn(`static void f() { ${words} int x; }\nstatic ${words} int w;`), []);
});
