// Small C++ projects that mix what could make shards differ from their originals. They use no
// standard header.
import * as fc from 'fast-check';

/**
 * Each gives a header's declarations, what an instance adds to its result, and what a source's
 * setter does.
 */
const harmless = {
	none: {},
	table: {declare: 'static const int table[] = {3, 1, 4, 1};', use: 'table[N % 4]'},
	unchanged: {declare: 'static int factors[] = {7, 9};', use: 'N * factors[N % 2]'},
	unused: {declare: 'static int unused;\nstatic inline int touch() { return ++unused; }'},
	inlineFunction: {declare: 'inline int next() { static int n; return ++n; }', use: 'next()'},
	inlineVariable: {declare: 'inline int level = 1;', use: 'level++', set: 'level = value;'},
	member: {
		declare: 'template <class> struct Count { static inline int n; };',
		use: '++Count<int>::n',
	},
	line: {use: '__LINE__'},
	counter: {use: '__COUNTER__'},
};

const hazardous = {
	staticLocal: {declare: 'static inline int next() { static int n; return ++n; }', use: 'next()'},
	setter: {declare: 'static int scale = 1;', use: 'scale', set: 'scale = value;'},
	accessor: {
		declare: 'static int scale = 1;\nstatic inline int& get() { return scale; }',
		use: 'get()',
		set: 'get() = value;',
	},
	unnamed: {
		declare: 'namespace { struct { int n; } state; }',
		use: 'state.n',
		set: 'state.n = value;',
	},
	unnamedMember: {
		declare: 'namespace { struct Own { static inline int n = 2; }; }',
		use: 'Own::n',
		set: 'Own::n = value;',
	},
	unnamedArgument: {
		declare: 'namespace { struct Tag {}; }\ntemplate <class> int total;',
		use: 'total<Tag>',
		set: 'total<Tag> = value;',
	},
	threadLocal: {declare: 'static thread_local int calls;', use: '++calls'},
	pointee: {declare: 'static int* const cell = new int(0);', use: '++*cell'},
	hook: {
		declare: 'static int (*hook)() = nullptr;',
		use: '(hook ? hook() : 0)',
		set: 'hook = [] { return 9; };',
	},
	startUp: {declare: 'static const int enrolled = SAY("header", 0);'},
	inlineStartUp: {declare: 'inline const int enrolled = SAY("inline", 0);'},
	exit: {declare: '__attribute__((destructor)) static void leave() { SAY("exit", 0); }'},
	enrolment: {
		declare: 'template <int N> int slot = SAY("enrolled", N);',
		use: '(slot<N> > 0)',
	},
	once: {
		declare: 'static inline int first() { static const int n = SAY("first", 0); return n; }',
		use: 'first()',
	},
};

const statementForms = ['statements', 'classes', 'specialised', 'markers', 'macros', 'macroList'];
const states = {...harmless, ...hazardous};
const keysOf = object => fc.constantFrom(...Object.keys(object));
const often = (usual, rare, weight = 3) => fc.oneof({arbitrary: usual, weight}, rare);

const project = fc.record({
	form: often(fc.constantFrom('tuple', 'siblings', 'files'), fc.constantFrom(...statementForms), 1),
	state: often(keysOf(harmless), keysOf(hazardous), 4),
	// Where the state and the template that uses it are declared.
	place: often(fc.constant('header'), fc.constant('source')),
	rows: fc.uniqueArray(fc.integer({min: 1, max: 40}), {minLength: 4, maxLength: 7}),
	guard: fc.constantFrom('none', 'none', 'true', 'false', 'file'),
	announces: often(fc.constant(false), fc.constant(true), 5),
	// The program may leave a part of a static library, or all of it, unused.
	calls: often(fc.constant('all'), fc.constantFrom('first', 'none'), 5),
	builtIn: often(fc.constantFrom('__LINE__', 'sizeof __FILE__'), fc.constant('__COUNTER__'), 9),
	base: fc.constant(100),
	edit: fc.constantFrom('none', 'add', 'remove', 'reorder', 'constant', 'state', 'announce'),
	laterState: keysOf(states),
});

const kinds = ['STATIC', 'SHARED', 'OBJECT'];

/**
 * Several projects share a library, since most of the time goes to the build steps of each target.
 */
export async function generateLibraries(seed, count, size) {
	const specs = await fc.sample(project, {seed, numRuns: count * size, unbiased: true});
	const projects = specs.map((spec, index) => ({...spec, name: `p${index}`}));
	return Array.from({length: count}, (_, index) => ({
		name: `lib${index}`,
		kind: kinds[(seed + index) % kinds.length],
		optimization: (seed + index) % 2 === 0 ? '-O0' : '-O2',
		projects: projects.slice(index * size, (index + 1) * size),
	}));
}

export function edited(spec) {
	const {form, rows, edit, laterState} = spec;
	// Other rows would be other files, and so another build file.
	const reordered = changed => (form === 'files' ? {special: rows[1]} : {rows: changed});
	const changes = {
		add: reordered([rows[0], 77, ...rows.slice(1)]),
		remove: reordered(rows.toSpliced(1, 1)),
		reorder: reordered(rows.toReversed()),
		constant: {base: 200},
		state: {state: laterState},
		announce: {announces: !spec.announces},
	};
	return {...spec, ...changes[edit]};
}

const common = `#pragma once
extern "C" int printf(const char*, ...);
namespace lib {
template <class...> struct list {};
struct Out { int values[32]; int count; };
template <class... Rows> void add_all(Out& out, list<Rows...>) {
  ((out.values[out.count++] = Rows::run()), ...);
}
}
`;

export function renderTree(libraries) {
	const files = {
		'common.hpp': common,
		'shard-tui.config.yaml': 'version: 1\nregistrars: [add_all]\nlistTypes: [lib::list]\n',
	};
	const lines = [
		'cmake_minimum_required(VERSION 3.20)',
		'project(generated CXX)',
		'set(CMAKE_CXX_STANDARD 17)',
		'include_directories(.)',
	];
	for (const {name, kind, optimization, projects} of libraries) {
		const rendered = projects.map(renderProject);
		Object.assign(files, ...rendered.map(entry => entry.files));
		const sources = rendered.flatMap(entry => Object.keys(entry.files));
		files[`${name}_main.cpp`] = renderMain(rendered);
		lines.push(
			`add_library(${name} ${kind} ${sources.filter(file => file.endsWith('.cpp')).join(' ')})`,
			`target_compile_options(${name} PRIVATE ${optimization} -DWITH_MORE=1)`,
			`add_executable(${name}_app ${name}_main.cpp)`,
			`target_link_libraries(${name}_app ${name})`,
		);
	}

	return {...files, 'CMakeLists.txt': `${lines.join('\n')}\n`};
}

const renderMain = rendered => `#include "common.hpp"
${rendered.map(({name, declarations}) => `namespace ${name} { ${declarations.join(' ')} }`).join('\n')}
static void show(const char* name, int value) { printf("%s got %d\\n", name, value); }
static void show(const char* name, void (*add)(lib::Out&)) {
  lib::Out out{};
  add(out);
  for (int index = 0; index < out.count; index++) show(name, out.values[index]);
}
int main() {
${rendered.flatMap(({name, calls}) => calls.map(call => `  show("${name}", ${name}::${call});`)).join('\n')}
}
`;

function renderProject(spec) {
	const {name, state, base, guard, announces} = spec;
	const {declare = '', use = '0', set = ''} = states[state];
	const templates = `${declare}
template <int N> int instance() { return ${base} * N + ${use}; }
template <int N> struct Kernel { static int run() { return ${base} * N + ${use}; } };
`;
	// Two files' own templates of one name would break the one-definition rule.
	const isInSource = spec.place === 'source' && !['siblings', 'files'].includes(spec.form);
	const header = `#pragma once
#include "common.hpp"
#define SAY(what, number) printf("${name} %s %d\\n", what, number)
namespace ${name} {
${isInSource ? '' : templates}}
`;
	const source = (stem, body, hasExtras = true) => {
		const extras = [
			isInSource ? templates : '',
			announces ? `static const int announced = SAY("${stem}", __LINE__);` : '',
			`int set_${stem}(int value) { ${set} return value + ${spec.builtIn}; }`,
		];
		const text = `#include "k.hpp"\nnamespace ${name} {\n${hasExtras ? extras.join('\n') : ''}\n${body}\n}\n`;
		const guarded = guard === 'file' ? `#ifndef SKIP_${name}\n${text}#endif\n` : text;
		return {[`${name}/${stem}.cpp`]: guarded};
	};

	const {files, declarations, calls} = forms[spec.form](spec, source);
	const setter = spec.form === 'files' ? [] : ['set_a(5)'];
	const used = {all: [...setter, ...calls], first: calls.slice(0, 1), none: []}[spec.calls];
	return {
		name,
		files: {[`${name}/k.hpp`]: header, ...files},
		declarations: [...declarations, 'int set_a(int);'],
		calls: used,
	};
}

/** The third row is the one that a guard may remove. */
function withGuard({rows, guard}, render) {
	const condition = {true: '#if WITH_MORE', false: '#ifdef WITHOUT'}[guard];
	const line = (row, index) =>
		condition && index === 2 ? `${condition}\n${render(row, index)}\n#endif` : render(row, index);
	return rows.map(line).join('\n');
}

const activeRows = ({rows, guard}) => (guard === 'false' ? rows.toSpliced(2, 1) : rows);

function tuples(spec, source, stems) {
	const rows = withGuard(spec, (row, index) => `  ${index > 0 ? ', ' : ''}Kernel<${row}>`);
	const body = stem =>
		`using rows = lib::list<\n${rows}\n>;\nvoid add_${stem}(lib::Out& out) { add_all(out, rows{}); }`;
	return {
		files: Object.assign({}, ...stems.map(stem => source(stem, body(stem), stem === 'a'))),
		declarations: stems.map(stem => `void add_${stem}(lib::Out&);`),
		calls: stems.map(stem => `add_${stem}`),
	};
}

const statements = (rows, source, body) => ({
	files: source('a', body),
	declarations: ['template <int N> int instance();'],
	calls: rows.map(row => `instance<${row}>()`),
});

const instantiate = '#define INSTANTIATE(N) template int instance<N>()';

const forms = {
	tuple: (spec, source) => tuples(spec, source, ['a']),
	siblings: (spec, source) => tuples(spec, source, ['a', 'b']),
	statements: (spec, source) =>
		statements(
			activeRows(spec),
			source,
			withGuard(spec, row => `template int instance<${row}>();`),
		),
	classes: (spec, source) => ({
		files: source(
			'a',
			withGuard(spec, row => `template struct Kernel<${row}>;`),
		),
		declarations: ['template <int N> struct Kernel { static int run(); };'],
		calls: activeRows(spec).map(row => `Kernel<${row}>::run()`),
	}),
	specialised(spec, source) {
		const [special] = spec.rows;
		const line = row =>
			row === special
				? `template <> int instance<${row}>() { static int calls; return --calls; }`
				: `template int instance<${row}>();`;
		return statements(activeRows(spec), source, withGuard(spec, line));
	},
	markers({rows}, source) {
		const pieces = rows.map(row => `template int instance<${row}>();`).join('\n// split\n');
		return statements(rows, source, `// begin\n${pieces}\n// end`);
	},
	macros: (spec, source) =>
		statements(
			activeRows(spec),
			source,
			`${instantiate}\n${withGuard(spec, row => `INSTANTIATE(${row});`)}`,
		),
	macroList({rows}, source) {
		const each = `#define FOR_EACH(X) ${rows.map(row => `X(${row})`).join('; ')}`;
		return statements(rows, source, `${instantiate}\n${each}\nFOR_EACH(INSTANTIATE);`);
	},
	files({rows, special, announces}, source) {
		const body = (row, index) => `using kernel = Kernel<${row === special ? 99 : row}>;
${announces && index === 1 ? `static const int announced = SAY("file", ${row});` : ''}
int make_${row}() { return kernel::run() + __LINE__; }`;
		return {
			files: Object.assign(
				{},
				...rows.map((row, index) => source(`one_${row}`, body(row, index), false)),
			),
			declarations: rows.map(row => `int make_${row}();`),
			calls: rows.map(row => `make_${row}()`),
		};
	},
};
