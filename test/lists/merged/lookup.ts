import * as fc from 'fast-check';
import {familyFiles, numbers, readFamily} from '../../helpers/family.ts';
import {testWith} from '../../helpers/tools.ts';

// Two names are declared and used all over, so that every kind of hiding comes up.
const name = fc.constantFrom('A', 'B');

const headerParts = [
	x => `namespace top::lib::inner { using ${x} = Tile<91>; }`,
	x => `namespace top::lib { struct Base${x} { using ${x} = Tile<92>; }; }`,
	x => `namespace other { using ${x} = Tile<93>; }`,
	x => `namespace top::lib { namespace { using Hidden${x} = ${x}; } }`,
];
const everyHeader = `namespace top { using A = Tile<81>; using B = Tile<82>; }
namespace top::lib { struct Base { using A = Tile<83>; }; struct Plain {}; namespace inner {} }
namespace other {}
struct Nine { using A = Tile<84>; using B = Tile<85>; };
#define SIZE_OF(x) x::size
#define SIZE_OF_A A::size
#define IN_NINE(x) Nine::x::size
#define LENGTH(x) int(sizeof #x)
template <class Op, class = void> struct Has : Tile<0> {};
template <class Op> struct Has<Op, decltype(void(Op::A::size))> : Tile<1> {};`;

const declarations = [
	(x, n) => `using ${x} = Tile<${n}>;`,
	(x, n) => `typedef Tile<${n}> ${x};`,
	(x, n) => `using ${x} = Tile<${x}::size + ${n}>;`,
	(x, n) => `namespace { struct ${x} { static constexpr int size = ${n}; }; }`,
	(x, n) => `namespace { struct ${x} : Tile<${n}> {}; }`,
	(x, n) => `namespace inner { namespace deep { using ${x} = Tile<${n}>; } }`,
];

/** Each defines the function `get`. */
const uses = [
	(x, get) => `int ${get}() { return ${x}::size; }`,
	(x, get) => `int ${get}() { return lib::${x}::size; }`,
	(x, get) => `int ${get}() { return top::${x}::size + Nine::${x}::size; }`,
	(x, get) =>
		`int ${get}() { using Local = ${x}; using ${x} = Tile<Local::size + 1>; return ${x}::size; }`,
	(x, get) => `int ${get}() { using top::${x}; return ${x}::size; }`,
	(x, get) => `int ${get}() { using namespace other; return ${x}::size; }`,
	(x, get) => `int ${get}() { return SIZE_OF(${x}); }`,
	(x, get) => `int ${get}() { return SIZE_OF_A + ${x}::size; }`,
	(x, get) => `int ${get}() { return IN_NINE(${x}); }`,
	(x, get) => `int ${get}() { return LENGTH(${x}); }`,
	(x, get) =>
		`namespace inner { int in_${get}() { return ${x}::size; } } int ${get}() { return inner::in_${get}(); }`,
	(x, get) =>
		`struct of_${get} : Base { static int go() { return ${x}::size; } }; int ${get}() { return of_${get}::go(); }`,
	(x, get) =>
		`struct of_${get} { using ${x} = Tile<7>; }; int ${get}() { return Has<of_${get}>::size; }`,
	(x, get) =>
		`struct of_${get} { using Inner = ${x}; }; int ${get}() { return of_${get}::Inner::size; }`,
	(x, get) =>
		`template <class ${x}> int t_${get}() { return ${x}::size; } int ${get}() { return t_${get}<Tile<6>>(); }`,
];

const perFile = fc.array(name, {minLength: numbers.length, maxLength: numbers.length});
const families = fc.record({
	header: fc.uniqueArray(fc.tuple(fc.constantFrom(...headerParts), name), {
		maxLength: 2,
		selector: ([part]) => part,
	}),
	declaration: fc.constantFrom(...declarations),
	declared: perFile,
	use: fc.constantFrom(...uses),
	used: perFile,
	isUsedFirst: fc.constantFrom(false, false, false, true),
});

function filesOf({header, declaration, declared, use, used, isUsedFirst}) {
	const member = n => {
		const parts = [declaration(declared[n - 1], n), use(used[n - 1], `get_${n}`)];
		return `namespace top::lib {\n${(isUsedFirst ? parts.reverse() : parts).join('\n')}\n}
void run_${n}() { printf("%d ", top::lib::get_${n}()); }`;
	};
	const parts = header.map(([part, x]) => part(x));
	return familyFiles({header: [everyHeader, ...parts].join('\n'), member});
}

testWith('c++', 'nm')('every name in a shard means what it meant in its own file', async t => {
	const numRuns = Number(process.env.SHARD_TUI_RUNS ?? 25);
	let compared = 0;
	for (const family of await fc.sample(families, {seed: 11, numRuns})) {
		const files = filesOf(family);
		const read = await readFamily(t, files, 'c++ -std=c++17 -w');
		if (read.names.length < 2) continue;
		const members = numbers.map(n => `op_${n}.cpp`);
		if ((await read.compile('-fsyntax-only', ...members)).failed) continue;
		t.deepEqual(await read.observeMerged(), await read.observePlain(), JSON.stringify(files));
		compared++;
	}
	t.true(compared >= numRuns / 4, `only ${compared} families were merged`);
});
