import {familyFiles, numbers, readFamily} from '../../helpers/family.ts';
import {testWith} from '../../helpers/tools.ts';

const test = testWith('c++', 'nm');

const families = {
	'aliases with one name, before a later include': {
		header: 'template <class Shape> int launch();',
		files: {'late.hpp': 'inline int pick(int) { return 1; }\n'},
		member: n => `using shape_0 = Tile<${n}>;
typedef Tile<shape_0::size * 2> twice_0;
#include "late.hpp"
template <> int launch<shape_0>() { return twice_0::size + pick(0); }
void run_${n}() { printf("%d ", launch<shape_0>()); }`,
	},
	'code that must not see a later header': {
		header: 'inline int pick(long) { return 1; }',
		files: {'late.hpp': 'inline int pick(int) { return 2; }\n'},
		member: n => `int early_${n}() { return pick(${n}); }
#include "late.hpp"
void run_${n}() { printf("%d%d ", early_${n}(), pick(${n})); }`,
	},
	'an alias that is also the name of a member and a template parameter': {
		header:
			'template <class type> struct Box { using inner = type; }; struct Nine { using type = Tile<9>; };',
		member: n => `using type = Tile<${n}>;
struct own_${n} { using inner = Box<type>::inner; };
void run_${n}() { show<type>(); show<Nine::type>(); show<own_${n}::inner>(); }`,
	},
	'an alias that is used in another namespace': {
		header: 'namespace lib { template <class Element> int size() { return Element::size; } }',
		member: n => `using Element = Tile<${n}>;
namespace lib { int get_${n}() { return size<Element>(); } }
void run_${n}() { printf("%d ", lib::get_${n}()); }`,
	},
	'constants, static functions and unnamed classes with one name': {
		member: n => `constexpr int width = ${n};
static const unsigned depth = ${n} * 2;
static int area() { return width * depth; }
namespace { template <bool Wide> struct runner { static int go() { return area() + Wide; } }; }
void run_${n}() { printf("%d ", runner<true>::go()); }`,
	},
	"an alias that hides a header's name from one file only": {
		header: 'using Shape = Tile<9>;',
		member: n => `namespace lib { using ${n === 1 ? 'Shape' : 'Other'} = Tile<${n}>;
void go_${n}() { show<Shape>(); } }
void run_${n}() { lib::go_${n}(); }`,
	},
	'macros of their own': {
		header: '#define SCALE 10',
		member: n => `#ifndef EXTRA
#define EXTRA ${n}
#endif
void run_${n}() { printf("%d ", EXTRA * SCALE); }
#undef SCALE
#define SCALE 0`,
	},
	'a macro that instantiates, with an alias as its argument': {
		header:
			'#define INSTANCE(shape, n) template void show<shape>(); void run_##n() { show<shape>(); }',
		member: n => `using S = Tile<${n}>;\nINSTANCE(S, ${n})`,
	},
	'a macro that quotes a name that no other file has': {
		header: '#define NAME(x) #x',
		member: n =>
			`using op_${n} = Tile<${n}>;\nvoid run_${n}() { show<op_${n}>(); printf(NAME(op_${n})); }`,
	},
	'the same using-directive': {
		header: 'namespace lib { template <int N> using Wide = Tile<N * 8>; }',
		member: n => `using namespace lib;\nvoid run_${n}() { show<Wide<${n}>>(); }`,
	},
	'__FILE__ and __LINE__, also in a header beside them': {
		header: 'inline const char* home() { return __FILE__; }',
		member: n => `/* a\n comment */${'\n'.repeat(n)}
void run_${n}() { printf("%s:%d %s\\n", __FILE__, __LINE__, home()); }`,
	},
	'traits of a class of their own': {
		header: `template <class> struct Bits { static constexpr int size = 0; };
template <class Tag> void bits() { show<Bits<Tag>>(); }`,
		member: n => `struct tag_${n} {};
template <> struct Bits<tag_${n}> { static constexpr int size = ${n}; };
void run_${n}() { bits<tag_${n}>(); }`,
	},
	'functions that a header declares and calls': {
		header: `${numbers.map(n => `int part(Tile<${n}> tile);`).join(' ')}
inline int first() { return part(Tile<1>{}); }`,
		member: n =>
			`int part(Tile<${n}>) { return ${n}; }\nvoid run_${n}() { printf("%d ", first()); }`,
	},
	'a guard around everything': {
		lead: '#ifndef OFF\n#include "k.hpp"\n',
		member: n => `using S = Tile<${n}>;\nvoid run_${n}() { show<S>(); }\n#else\nint off;\n#endif`,
	},
	'warnings that they turn off and on again': {
		member: n => `#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
void run_${n}() { int unused; show<Tile<${n}>>(); }
#pragma GCC diagnostic pop`,
	},
	'CRLF, a byte order mark and a name in a string': {
		lead: '\uFEFF#include "k.hpp"\r\n',
		member: n => `using S = Tile<${n}>;\r\nvoid run_${n}() { show<S>(); printf(R"(S\r\n#)"); }`,
	},
};

for (const [title, family] of Object.entries(families)) {
	test(`files merge into the same program with ${title}`, async t => {
		const {names, skipped, observePlain, observeMerged} = await readFamily(t, familyFiles(family));
		t.deepEqual(skipped, []);
		t.is(names.length, 4);
		t.deepEqual(await observeMerged(), await observePlain());
	});
}

const indexed = {
	lead: '#include "k.hpp"\n#include "more.hpp"\n',
	header: 'inline int pick(long) { return 1; }',
	member: n => `void run_${n}() { printf("%d ", pick(${n})); }`,
};

test('the file that calls them all joins, and sees only its own headers', async t => {
	const files = {
		'more.hpp': 'inline int pick(int) { return 2; }\n',
		'all.cpp': `#include "k.hpp"\n${numbers.map(n => `void run_${n}();`).join('\n')}
void run_all() { printf("%d ", pick(0)); run_1(); run_4(); }\n`,
		'main.cpp': 'void run_all();\nint main() { run_all(); }\n',
	};
	const {names, observeMerged} = await readFamily(t, familyFiles({...indexed, files}));
	t.true(names.includes('all.cpp'));
	t.is((await observeMerged()).output, '1 2 2 ');
});

test("an error names the user's file and line", async t => {
	const member = n =>
		`using S = Tile<${n}>;\n\nvoid run_${n}() { show<S>(); S::${n === 3 ? 'wrong' : 'size'}; }`;
	const {compile, writeShard} = await readFamily(t, familyFiles({member}), 'c++ -std=c++17 -w');
	t.regex((await compile('-fsyntax-only', writeShard())).all, /\/op_3\.cpp:4:\d+: error/);
});

test('alike files make one named list, with ids that do not depend on the checkout', async t => {
	const files = familyFiles({
		member: n => `void run_${n}() { show<Tile<${n} + sizeof(double)>>(); }`,
	});
	const read = async (changes = {}) =>
		(await readFamily(t, {...files, ...changes})).merged.flatMap(source => source.instances);
	const [here, there] = [await read(), await read({'op_2.cpp': `${files['op_2.cpp']}// edit\n`})];
	t.like(here[0], {list: 'op', kernel: 'show', text: 'op_1', context: 'double'});
	t.deepEqual(
		here.map(({id, site}, index) => [id === there[index].id, site === there[index].site]),
		numbers.map(n => [n !== 2, true]),
	);
});

test('files that share only their includes are ordinary sources', async t => {
	const member = n => `void run_${n}() { ${'show<Tile<1>>();'.repeat(n)} }`;
	const {names, skipped} = await readFamily(t, familyFiles({member}));
	t.deepEqual([names, skipped], [[], []]);
});
