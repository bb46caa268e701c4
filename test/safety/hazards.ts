import fs from 'node:fs';
import path from 'node:path';
import pMap from 'p-map';
import {findHazards} from '../../source/safety/hazards.ts';
import {hip, hipPrelude, makeCompiler, nvcc} from '../helpers/objects.ts';
import {testWith} from '../helpers/tools.ts';

const printf = 'extern "C" int printf(const char*, ...);\n';

/** A source whose header has `declarations`, in two shards with these bodies. */
async function check(t, line, declarations, bodies, sources = ['a.cpp']) {
	const {cacheDirectory, write, compile} = makeCompiler(t);
	write('shared.hpp', `${printf}${declarations}\n`);
	const objects = await pMap(bodies, async body => ({
		...(await compile(line, `#include "shared.hpp"\n${body}\n`)),
		role: 'shard',
		sources,
	}));
	return findHazards({objects, cacheDirectory, jobs: 2});
}

const instances = ['template int f<1>();', 'template int f<2>();'];
const using = (declarations, use) => [
	`${declarations}\ntemplate <int N> int f() { return ${use}; }`,
	instances,
];
const setAndGet = (declaration, place) => [
	declaration,
	[`void set(int value) { ${place} = value; }`, `int get() { return ${place}; }`],
];

const hazards = [
	[
		/variable next\(\)::n|next::n/,
		...using('static inline int next() { static int n; return ++n; }', 'next()'),
	],
	[/variable scale/, ...setAndGet('static int scale = 1;', 'scale')],
	[/variable scale/, ...setAndGet('static int scale; static int& at() { return scale; }', 'at()')],
	[/variable .*state/, ...setAndGet('namespace { struct { int n; } state; }', 'state.n')],
	[
		/variable Count.*::n/,
		...setAndGet(
			'namespace { struct Tag {}; } template <class> struct Count { static inline int n; };',
			'Count<Tag>::n',
		),
	],
	[
		/variable hook/,
		'static int (*hook)();',
		['void set() { hook = [] { return 1; }; }', 'int get() { return hook ? hook() : 0; }'],
	],
	[/variable b/, ...setAndGet('[[maybe_unused]] static int a = 1 < 2, b{3};', 'b')],
	[/variable calls/, ...using('static thread_local int calls;', '++calls')],
	[/variable cell/, ...using('static int* const cell = new int;', '++*cell')],
	[/variable box/, ...using('struct Box { mutable int n; }; static const Box box{};', '++box.n')],
	[
		/variable .*id/,
		...using('static int take() { static const int id = printf("."); return id; }', 'take()'),
	],
	[/start-up uses (?:printf|puts)/, ...using('static const int once = printf("a\\n");', 'N')],
	[/start-up uses printf/, ...using('template <int N> int slot = printf("%d", N);', 'slot<N>')],
	[
		/exit uses printf/,
		...using('__attribute__((destructor)) static void bye() { printf("%d", 1); }', 'N'),
	],
	[
		/slot<\d> is set up at start-up beside|start-up uses list/,
		...using(
			'inline int* list = new int[9]{}; template <int N> int slot = list[++*list] = N;',
			'slot<N>',
		),
	],
	[/helper\(int\) is not inline/, ...using('int helper(int n) { return n; }', 'helper(N)')],
	[
		/no shard defines shard_tui_add/,
		'void shard_tui_add();',
		['void run() { shard_tui_add(); }', ''],
	],
];

const harmless = using(
	`static const int table[] = {1, 2, 3};
static int unused;
static int weights[] = {4, 5, 6};
static inline int touch() { return ++unused; }
inline int next() { static int n; return ++n; }
inline int level = 1;
struct Name { int* text; Name() : text(0) {} ~Name() {} };
static Name idle;
struct Range { int low; Range(int first) : low(first) {} };
static const Range range(3);
static int shard_tui_own;
static int fallback;
inline int shadow(int fallback) { { int unused = 1; fallback += unused++; } return ++fallback; }
template <int N> int& pick(int& value) {
  static_assert(N == 1 || N == 2, "one of two");
  if constexpr (N == 1) { return value; } else if constexpr (N == 2) { return value; } else { return fallback; }
}`,
	'table[N] + weights[N] * 2 + next() + pick<N>(level) + range.low + shadow(N)',
);

for (const line of ['g++ -O0', 'g++ -O2', 'clang++-19 -O0', 'clang++-19 -O2']) {
	testWith(line.split(' ')[0])(`finds each kind of hazard with ${line}`, async t => {
		for (const [reason, declarations, bodies] of hazards) {
			const found = await check(t, line, declarations, bodies);
			t.deepEqual(found[0]?.sources, ['a.cpp'], declarations);
			t.regex(found[0].reason, reason);
		}

		t.deepEqual(await check(t, line, ...harmless), []);
	});
}

const compilerTest = testWith('g++', 'clang++-19');

compilerTest('names the place of a variable that merged files would share', async t => {
	const [declarations] = using('static int calls;', '++calls');
	const [hazard] = await check(
		t,
		'g++ -O2',
		declarations,
		[instances.join('\n')],
		['a.cpp', 'b.cpp'],
	);
	t.like(hazard, {sources: ['a.cpp', 'b.cpp'], line: 2});
	t.is(path.basename(hazard.file), 'shared.hpp');
	t.is(hazard.reason, 'files in one shard would share the file-local variable calls');
});

compilerTest('the standard library, sanitizers and coverage cost no split', async t => {
	const header =
		'#include <iostream>\nstatic const std::string name = "a name that is too long to be kept in place";';
	const unit = using(header, 'name[N]');
	t.deepEqual(await check(t, 'g++ -O0 --coverage -fsanitize=address,undefined', ...unit), []);
	const instrumented =
		'clang++-19 -O2 -fprofile-instr-generate -fcoverage-mapping -fsanitize=address';
	t.deepEqual(await check(t, instrumented, ...harmless), []);
});

compilerTest(
	'reads objects for link-time optimisation, and refuses what it cannot read',
	async t => {
		for (const line of ['g++ -O2 -flto', 'clang++-19 -O2 -flto=thin']) {
			t.deepEqual(await check(t, line, ...harmless), []);
			const [hazard] = await check(
				t,
				line,
				...using('static const int once = printf("%d", 1);', 'N'),
			);
			t.regex(hazard.reason, /start-up uses printf/);
		}

		const {cacheDirectory, compile} = makeCompiler(t);
		const unit = await compile('g++', 'int one() { return 1; }');
		fs.truncateSync(unit.object, 200);
		const objects = [{...unit, role: 'shard', sources: ['a.cpp']}];
		const [hazard] = await findHazards({objects, cacheDirectory, jobs: 1});
		t.regex(hazard.reason, /cannot be checked: it is cut short/);
	},
);

compilerTest('a stand-in may keep state and initialisers, until a header shares them', async t => {
	const {cacheDirectory, write, compile} = makeCompiler(t);
	const run = async use => {
		write(
			'shared.hpp',
			`${printf}static int calls;\ntemplate <int N> int f() { return ${use}; }\n`,
		);
		const own = 'static int hello = printf("%d", 1);\nint count() { return ++calls; }';
		const standIn = await compile('g++ -O2', `#include "shared.hpp"\n${own}`);
		const shard = await compile('g++ -O2', `#include "shared.hpp"\n${instances[0]}`);
		const objects = [
			{...standIn, role: 'stand-in', sources: ['a.cpp']},
			{...shard, role: 'shard', sources: ['a.cpp']},
		];
		return findHazards({objects, cacheDirectory, jobs: 1});
	};

	t.deepEqual(await run('N'), []);
	t.is((await run('N + calls')).length, 1);
});

compilerTest('finds one inline name for different code in two sources', async t => {
	const {cacheDirectory, compile} = makeCompiler(t);
	const shardOf = async (source, base) => ({
		...(await compile(
			'g++ -O2',
			`template <int N> int f() { return N + ${base}; }\n${instances[0]}`,
		)),
		role: 'shard',
		sources: [source],
	});
	const [a, b, c] = [await shardOf('a', 100), await shardOf('b', 100), await shardOf('c', 200)];
	t.deepEqual(await findHazards({objects: [a, b], cacheDirectory, jobs: 1}), []);
	const [hazard] = await findHazards({objects: [a, c], cacheDirectory, jobs: 1});
	t.like(hazard, {sources: ['a', 'c']});
	t.regex(hazard.reason, /^int f<1>\(\) is different code/);

	const whole = {...c, role: 'whole', sources: []};
	t.like(await findHazards({objects: [whole, a], cacheDirectory, jobs: 1}), [{sources: ['a']}]);
});

const kernels = ['template __global__ void k<1>(int*);', 'template __global__ void k<2>(int*);'];
const kernelUsing = (declarations, body) =>
	`${declarations}\ntemplate <int N> __global__ void k(int* x) { ${body}; }`;

testWith('clang++-19')('finds device state in HIP, and passes constant tables', async t => {
	const run = (...parts) => check(t, `${hip} -O2`, hipPrelude + kernelUsing(...parts), kernels);
	const [hidden] = await run(
		'static __device__ int last;',
		'if (N == 1) last = *x; else *x = last',
	);
	t.regex(hidden.reason, /own copy of the device variable last/);
	const [local] = await run(
		'inline __device__ int next() { static int n; return ++n; }',
		'*x = next()',
	);
	t.regex(local.reason, /own copy of the device variable next::n/);
	t.deepEqual(await run('static __device__ const int table[] = {1, 5, 7};', '*x = table[*x]'), []);
});

testWith('nvcc')('finds constant memory and file-local kernel stubs in CUDA', async t => {
	const upload = 'void upload(int* x) { cudaMemcpyToSymbol(scale, x, 4); }';
	const [copied] = await check(t, nvcc, kernelUsing('__constant__ int scale;', '*x = scale * N'), [
		upload,
		kernels[0],
	]);
	t.regex(copied.reason, /own copy of the device variable scale/);

	const declared = `${kernelUsing('', '*x = N')}\nextern ${kernels[0]}`;
	const [stub] = await check(t, nvcc, declared, [
		kernels[0],
		'void launch() { k<1><<<1, 1>>>(0); }',
	]);
	t.regex(stub.reason, /^void k<1>\(int\*\) is local to the object that defines it/);
});
