import test from 'ava';
import {findHazard} from '../../../source/build/lean/hazards.ts';
import {findKernelBodies, findKernelMacros} from '../../../source/build/lean/kernels.ts';
import {blankComments, blankLiterals} from '../../../source/lists/scanner/code.ts';

const bare = text => blankLiterals(blankComments(text));

const bodiesIn = (text, markers = ['__global__']) =>
	findKernelBodies(bare(text), markers).map(({open, close}) => text.slice(open, close + 1));

const found = {
	'a plain kernel': ['template <int N> __global__ void k(int* p) ', '{ *p = N; }'],
	'launch bounds under an #if': [
		'template <class G> __global__ void\n#if BOUND\n__launch_bounds__(64, 2)\n#endif\nk(G g = G{})\n',
		'{\n#if A\n  if (g) { f("}"); } // }\n#else\n  g();\n#endif\n}',
	],
	'noexcept and constants': [
		'template <class T> static __global__ void k(T) noexcept ',
		'{ static constexpr int n = 1; static __shared__ T s[n]; static_assert(n); }',
	],
	'CRLF line ends': ['template <int N>\r\n__global__ void k()\r\n', '{\r\n  f<N>();\r\n}'],
};
for (const [title, [head, body]] of Object.entries(found)) {
	test(`finds the body of ${title}`, t => {
		t.deepEqual(bodiesIn(`${head}${body}\r\nvoid host() { g(); }\n`), [body]);
	});
}

const leftAlone = {
	'a declaration': '__global__ void k(int);',
	'a kernel only under an #if': '#if GPU\n__global__\n#endif\nvoid k() { f(); }',
	'one of two heads': '#if GPU\n__global__ void k()\n#else\nvoid k()\n#endif\n{ f(); }',
	'a body from a macro': '__global__ void k() BODY',
	'a kernel that a macro spells': '#define K(name) \\\n __global__ void name() { f(); }',
	'branches that open a brace each':
		'__global__ void k() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}',
	'an included body': '__global__ void k() {\n#include "body.inc"\n}',
	'a kernel that launches one': '__global__ void k() { inner<<<1, 1>>>(); }',
	'a static variable': '__global__ void k() { static int calls; }',
	'code after the brace': '__global__ void k() { f(); } int column = __builtin_COLUMN();',
	'a kernel in a comment': '/* __global__ void k() */',
};
for (const [title, text] of Object.entries(leftAlone)) {
	test(`leaves alone ${title}`, t => {
		t.deepEqual(bodiesIn(`${text}\nvoid host() { g(); }\n`), []);
	});
}

test('a macro for __global__ marks kernels too', t => {
	const text =
		'#define KERNEL(n) \\\n __global__ __launch_bounds__(n)\nKERNEL(64) void k() { f(); }\n';
	t.deepEqual(findKernelMacros(text), [
		{name: 'KERNEL', call: 'KERNEL(n)', replacement: '__global__ __launch_bounds__(n)'},
	]);
	t.deepEqual(bodiesIn(text, ['KERNEL']), ['{ f(); }']);
});

test('whatever instantiation alone can put into a host object is a hazard', t => {
	const hazards = [
		'__managed__ int x;',
		'#include CONFIG_HEADER',
		'#define ENROL(T) static inline bool done = enrol<T>();',
		'template <class T> struct R { static LIB_INLINE int id = enrol(); };',
		'template <class T> int id = enrol<T>();',
		'template <class T> __device__ T table[4];',
		'template <class T, int N = (1 > 2)> Entry Registry<T, N>::entry;',
		'template <class T> Entry Registry<T>::entry(name);',
		'template <class T> Entry entry("name");',
		'template <class T> const decltype(f<T>()) value{f<T>()};',
		'template <class T> template <class U> int A<T>::B<U>::id = next();',
		'template <class T> void (*hook)(T) = enrol<T>();',
		'template <class T> struct R { static inline const bool done = enrol<T>(); };',
		'template <class T> struct R { inline static std::map<int, T> all; };',
		'template <class T> struct R { __attribute__((noinline, used)) static void keep() {} };',
		'template <class T> struct R { [[gnu::constructor]] static void start() {} };',
		'#define ENROL(C) \\\n template <class T> \\\n int C<T>::id = enrol();',
	];
	t.deepEqual(
		hazards.filter(text => !findHazard(bare(text))),
		[],
	);
});

test('functions, types and constants are no hazard', t => {
	const harmless = [
		'#define __managed__ __attribute__((managed))',
		'// template <class T> int id = enrol<T>();',
		'template <class T> inline constexpr bool same = false;',
		'template <class T> LIB_CONSTEXPR int width = 4;',
		'template <class T = int, bool B = a<T>::b> struct S { static constexpr int n = 1; };',
		'template <class T> struct S { constexpr static inline int n = 1; static inline int f() {} };',
		'template <template <class> class C> using U = C<int>;',
		'template <class T> std::enable_if_t<(N > 1), T> f(T x = T{});',
		'template <class T> __host__ __launch_bounds__(1) auto S<T>::f() -> int { return 1; }',
		'template <class T> bool operator==(T, T);',
		'struct Plain { static inline int id = enrol(); };',
		'template <class T> void FFT(T*);',
		'template <class T> S(T) -> S<T>;',
		'template <> int S<int>::id = enrol();',
		'template <class T> void f() { x.template get<T>(); }',
		'template struct S<1>; __attribute__((used)) static const char shard_tui_has_1 = 0;',
		`template <class T>${' '.repeat(1e6)}void f();`,
	];
	t.deepEqual(
		harmless.filter(text => findHazard(bare(text))),
		[],
	);
});
