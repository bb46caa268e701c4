import path from 'node:path';
import {familyFiles, numbers, readFamily} from '../../helpers/family.ts';
import {testWith} from '../../helpers/tools.ts';

const test = testWith('c++');

/** Each would change the program if it were merged. Its hazard stands on line 2 of every file. */
const hazards = {
	'a variable': {
		member: n => `static int calls = 0;\nvoid run_${n}() { printf("%d", ++calls); }`,
		reason: /variable calls is state/,
	},
	'an object that registers itself': {
		header: 'struct Entry { Entry(int); };',
		member: n => `static Entry entry_${n}(${n});`,
		reason: /variable entry_\d is state/,
	},
	'a variable that a macro hides': {
		header: 'int add(int);\n#define register_op(n) static int added_##n = add(n)',
		member: n => `register_op(${n});`,
		reason: /variable added_\d is state/,
	},
	'a constructor function': {
		member: n => `__attribute__((constructor)) void start_${n}() {}`,
		reason: /start_\d runs when the program starts/,
	},
	__COUNTER__: {
		member: n => `int id_${n}() { return __COUNTER__; }`,
		reason: /__COUNTER__ would have another value/,
	},
	'__COUNTER__ in a macro': {
		header: '#define NEXT __COUNTER__',
		member: n => `int id_${n}() { return NEXT; }`,
		reason: /macro uses __COUNTER__/,
	},
	'__BASE_FILE__ in a macro': {
		header: '#define HOME __BASE_FILE__',
		member: n => `const char* home_${n}() { return HOME; }`,
		reason: /macro uses __BASE_FILE__/,
	},
	'a pragma': {
		member: n => `#pragma pack(${n === 1 ? 1 : 4})\nstruct pair_${n} { char a; int b; };`,
		reason: /#pragma pack.* would also apply/,
	},
	'a pragma in a macro': {
		header: '#define PACKED _Pragma("pack(1)")',
		member: n => `struct pair_${n} { char a; int b; }; PACKED`,
		reason: /#pragma pack.* would also apply/,
	},
	'a using-directive after a declaration': {
		header: 'int pick(long); namespace lib { int pick(int); }',
		member: n => `int get_${n}() { return pick(1); } using namespace lib;`,
		reason: /`using` would also apply/,
	},
	'an overload that a template of the headers would find': {
		header: 'template <class Shape> int call() { return hook(Shape{}, 0); }',
		member: n => `template <int N> int hook(Tile<N>, ${n === 1 ? 'int' : 'long'}) { return ${n}; }`,
		reason: /headers use hook/,
	},
	'an overload that another file would find': {
		member: n => `int pick(${['char', 'short', 'int', 'long'][n - 1]}) { return ${n}; }`,
		reason: /also has the name pick/,
	},
	'an operator': {
		member: n => `int operator+(Tile<${n}>, int) { return ${n}; }`,
		reason: /could affect the files merged with it/,
	},
	'a specialization that the headers would use for another file': {
		header: `template <int N> int cost() { return 0; }
template <int N> int total() { return cost<N>() + cost<N - 1>(); }`,
		member: n => `template <> inline int cost<${n}>() { return ${n}; }`,
		reason: /headers use cost/,
	},
	'a specialization that another file would use': {
		header: 'template <int N> struct Cost { enum { value = 0 }; };',
		member: n => `template <> struct Cost<${n}> { enum { value = 1 }; };
int get_${n}() { return Cost<${n - 1}>::value; }`,
		reason: /specializes Cost, which op_\d\.cpp uses/,
	},
	'a class with one name, which names a symbol': {
		member: n => `namespace { struct Config { enum { size = ${n} }; }; }
void run_${n}() { show<Config>(); }`,
		reason: /also has the name Config/,
	},
	'an alias that a macro quotes': {
		header: '#define NAME(x) #x',
		member: n => `using S = Tile<${n}>;\nconst char* name_${n}() { return NAME(S); }`,
		reason: /name S, and a macro depends on its spelling/,
	},
	'an alias that a macro names': {
		header: 'using S = Tile<9>;\n#define SHOW() show<S>()',
		member: n => `namespace lib { using S = Tile<${n}>; void run_${n}() { SHOW(); } }`,
		reason: /name S, and a macro depends on its spelling/,
	},
	"an alias that a header's namespace hides": {
		header: 'namespace lib { using S = Tile<9>; }',
		member: n => `using S = Tile<${n}>;\nnamespace lib { void run_${n}() { show<S>(); } }`,
		reason: /also has the name S/,
	},
	"an alias that a base class's member hides": {
		header: 'struct Base { using S = Tile<9>; };',
		member: n => `using S = Tile<${n}>;\nstruct op_${n} : Base { void run() { show<S>(); } };`,
		reason: /also has the name S/,
	},
	'an alias with the name of a member that the headers look for': {
		header: 'template <class Op> void use() { show<typename Op::S>(); }',
		member: n => `using S = Tile<${n}>;\nstruct op_${n} { using S = Tile<9>; };`,
		reason: /also has the name S/,
	},
	'an alias with the name of its namespace': {
		member: n => `namespace op { using op = Tile<${n}>; int get_${n}() { return op::size; } }`,
		reason: /also has the name op/,
	},
	'a constant that a pragma names': {
		member: n =>
			`constexpr int steps = ${n};\nvoid run_${n}() {\n#pragma GCC unroll steps\nfor (;;); }`,
		reason: /also has the name steps/,
	},
	'a static function that prints its name': {
		member: n => `static void go() { printf(__func__); }\nvoid run_${n}() { go(); }`,
		reason: /also has the name go/,
	},
	'an alias for which a later header is written': {
		files: {'body.inc': 'template void show<S>();\n'},
		member: n => `using S = Tile<${n}>;\n#include "body.inc"`,
		reason: /declares S before an #include/,
	},
	'an extern template': {
		member: n => `extern template void show<Tile<${n}>>(); void run_${n}() {}`,
		reason: /extern template would keep/,
	},
};

for (const [title, {reason, ...family}] of Object.entries(hazards)) {
	test(`files build alone with ${title}`, async t => {
		const {names, skipped} = await readFamily(t, familyFiles(family));
		t.deepEqual(names, []);
		t.deepEqual(
			skipped.map(({file, line}) => `${path.basename(file)}:${line}`),
			numbers.map(n => `op_${n}.cpp:2`),
		);
		t.regex(skipped[0].reason, reason);
	});
}

test('a file that repeats an instantiation builds alone, and the others merge', async t => {
	const member = n => `template void show<Tile<${Math.min(n, 3)}>>();\nvoid run_${n}() {}`;
	const {names, skipped} = await readFamily(t, familyFiles({member}));
	t.deepEqual(names, ['op_1.cpp', 'op_2.cpp', 'op_3.cpp']);
	t.regex(skipped[0].reason, /op_3\.cpp holds the same instantiation/);
});

test('files with other macros or using-directives never share a shard', async t => {
	const header = 'namespace a {} namespace b {}';
	const prologuesOf = async member => {
		const {merged} = await readFamily(t, familyFiles({header, lead: '', member}));
		return merged.map(source => source.prologue);
	};
	const [a, b, c, d] = await prologuesOf(
		n => `#include "k.hpp"\nusing namespace ${n < 3 ? 'a' : 'b'};\nvoid run_${n}() {}`,
	);
	t.deepEqual([a === b, b === c, c === d], [true, false, true]);
	t.deepEqual(
		await prologuesOf(n => `#define SIZE ${n}\n#include "k.hpp"\nvoid run_${n}() {}`),
		[],
	);
});
