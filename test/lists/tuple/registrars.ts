import test from 'ava';
import {adding, tupleProject} from '../../helpers/tuple-shards.ts';

const name = 'add_device_operation_instances';
const overPack = body =>
	`template <class... R> void ${name}(Out& out, std::tuple<R...> rows) { ${body} }`;
const overList = body => `template <class L> void ${name}(Out& out, const L& rows) { ${body} }`;
const looping = body =>
	overList(`ck::static_for<0, std::tuple_size_v<L>, 1>{}([&](auto i) { ${body} });`);
const viaIndices = pattern => `template <class L, std::size_t... I>
void each(Out& out, const L& rows, std::index_sequence<I...>) { (${pattern}, ...); }
${overList('detail::each(out, rows, std::make_index_sequence<std::tuple_size<L>::value>{});')}`;
const recursing = (body, end = '') => `inline void ${name}(Out& out, std::tuple<>) { ${end} }
template <class H, class... T> void ${name}(Out& out, std::tuple<H, T...>) { ${body} }`;
const rest = `${name}(out, std::tuple<T...>{});`;
const fold = '(out.push(R{}), ...);';

const rowByRow = {
	'a comma fold': overPack(fold),
	'a left fold after a reserve': overPack(
		'out.reserve(out.size() + sizeof...(R)); (..., out.push(std::get<R>(rows)));',
	),
	'a braced expansion': overPack('using all = int[]; (void)all{0, (out.push(R{}), 0)...};'),
	'an array expansion': overPack('int unused[] = {0, (out.push(R{}), 0)...}; (void)unused;'),
	'an insert at the end': overPack('out.insert(out.end(), {R::id...});'),
	'a named lambda': overPack('auto one = [&](auto row) { out.push(row); }; (one(R{}), ...);'),
	'static_for with get': looping(
		'const auto row = std::get<i>(rows); using Row = remove_cvref_t<decltype(row)>; static_assert(ok<Row>, "no"); out.push(std::make_unique<Row>(row));',
	),
	'static_for that skips fillers': looping(
		'using Row = std::tuple_element_t<i.value, L>; if constexpr (std::is_same_v<Row, std::nullptr_t>) { return; } else { out.push(Row{}); }',
	),
	'a helper over an index sequence': viaIndices('out.push(std::get<I>(rows))'),
	'std::apply': overList('std::apply([&](const auto&... row) { (out.push(row), ...); }, rows);'),
	'a template lambda': overList(
		'constexpr auto n = std::tuple_size_v<L>; [&]<std::size_t... I>(std::index_sequence<I...>) { (out.push(std::get<I>(rows)), ...); }(std::make_index_sequence<n>{});',
	),
	'a helper that takes the pack': `template <class... T> void all(Out& out) { (out.push(T{}), ...); }\n${overPack('all<R...>(out);')}`,
	'a helper that takes a callback': `template <class F, class... T> void each(std::tuple<T...>, F f) { (f(T{}), ...); }\n${overList('each(rows, [&](auto row) { out.push(row); });')}`,
	'head and tail': recursing(`out.push(H{}); ${rest}`),
	'head and a guarded tail': `template <class H, class... T> void all(Out& out) { out.push(H{}); if constexpr (sizeof...(T) > 0) all<T...>(out); }\n${overPack('all<R...>(out);')}`,
	'counting up': `template <std::size_t I = 0, class L> void ${name}(Out& out, const L& rows) { if constexpr (I < std::tuple_size_v<L>) { out.push(std::get<I>(rows)); ${name}<I + 1>(out, rows); } }`,
	'a declaration before the definition': `template <class... R> void ${name}(Out&, std::tuple<R...>);\n${overPack(fold)}`,
};

const more = {
	'a local counter': [overPack('int rank = 0; (out.push(rank++ + R::id), ...);'), /state/],
	'a statement for each call': [overPack(`out.begin_group(); ${fold}`), /once for each call/],
	'a sort at the end': [
		overPack(`${fold} std::sort(out.begin(), out.end());`),
		/once for each call/,
	],
	'two loops': [overPack(fold + fold), /once for each call/],
	'the count': [overPack('(out.push(R::id + sizeof...(R)), ...);'), /all rows/],
	'the count under a name': [
		overPack('constexpr int n = sizeof...(R); (out.push(R::id + n), ...);'),
		/uses n/,
	],
	'a size taken before the loop': [
		overPack('const auto base = out.size(); (out.push(base + R::id), ...);'),
		/state/,
	],
	'a fold that stops early': [overPack('(out.push(R{}) && ...);'), /not one loop/],
	'an insert at the front': [overPack('out.insert(out.begin(), {R::id...});'), /not one loop/],
	'the position': [looping('out.push(i.value, std::get<i>(rows));'), /position/],
	'the position in a helper': [viaIndices('out.push(I, std::get<I>(rows))'), /position/],
	'the reverse order': [viaIndices('out.push(std::get<sizeof...(I) - 1 - I>(rows))'), /all rows/],
	'the first row': [looping('out.push(std::get<0>(rows), std::get<i>(rows));'), /uses rows/],
	'a loop that skips a row': [
		overList(
			'static_for<1, std::tuple_size_v<L>, 1>{}([&](auto i) { out.push(std::get<i>(rows)); });',
		),
		/not one loop/,
	],
	'a mutable lambda': [
		overPack('auto one = [&out, n = 0](auto) mutable { out.push(n++); }; (one(R{}), ...);'),
		/state/,
	],
	'a static local': [looping('static int n; out.push(n++, std::get<i>(rows));'), /static/],
	'a counter among the parameters': [
		`template <class... R> void ${name}(Out& out, std::tuple<R...>, int n = 0) { (out.push(n++ + R::id), ...); }`,
		/uses n/,
	],
	'its own copy of the output': [
		`template <class... R> void ${name}(Out out, std::tuple<R...>) { ${fold} }`,
		/own copy/,
	],
	'its own copy of a pointer': [
		`template <class... R> void ${name}(int* out, std::tuple<R...>) { ((*out++ = R::id), ...); }`,
		/own copy/,
	],
	'a value worked out for a helper': [
		`template <class... T> void all(Out& out, int at) { (out.push(at + T::id), ...); }\n${overPack('all<R...>(out, out.size());')}`,
		/not one loop/,
	],
	'the tail first': [recursing(`${rest} out.push(H{});`), /not one loop/],
	'the head alone': [recursing('out.push(H{});'), /not one loop/],
	'a stop in the recursion': [
		recursing(`if (!H::ok) return; out.push(H{}); ${rest}`),
		/stop before/,
	],
	'a mark at the end': [recursing(`out.push(H{}); ${rest}`, 'out.push(0);'), /end of each list/],
	'an overload for one row': [
		`${overPack(fold)}\ntemplate <class R> void ${name}(Out&, std::tuple<R>) {}`,
		/some lists only/,
	],
	'an overload for long lists': [
		`${overPack(fold)}\ntemplate <class... R> void ${name}(Out& out, std::tuple<R...>) requires (sizeof...(R) > 2) { ${fold} }`,
		/some lists only/,
	],
	'a helper that is out of sight': [overList('hidden(out, rows);'), /no definition of hidden/],
	'no definition': [`template <class L> void ${name}(Out&, L);`, /no definition/],
	'a function object': [`inline constexpr Adder ${name}{};`, /not a function/],
};

const readWith = (t, registrar, after = '') =>
	tupleProject(t, {
		'own.hpp': `// A registrar.\n${registrar}\n`,
		'a.cpp': `#include "own.hpp"\n${adding('std::tuple<A, B>')}\n${after}`,
	}).read();

for (const [title, registrar] of Object.entries(rowByRow)) {
	test(`accepts a registrar with ${title}`, t => {
		const {sources, skipped} = readWith(t, registrar);
		t.deepEqual(skipped, []);
		t.is(sources[0].instances.length, 2);
	});
}

for (const [title, [registrar, reason]] of Object.entries(more)) {
	test(`leaves a file whole for a registrar with ${title}`, t => {
		const {sources, skipped} = readWith(t, registrar);
		t.deepEqual(sources, []);
		t.regex(skipped[0].reason, reason);
	});
}

test('the reason points at the definition that is at fault', t => {
	const [{file, line}] = readWith(t, viaIndices('out.push(I)')).skipped;
	t.deepEqual([file.split('/').at(-1), line], ['own.hpp', 2]);
});

test('an overload after the call, which a shard would find, leaves the file whole', t => {
	t.regex(
		readWith(
			t,
			overList('static_for<L::size>([&](auto i) { out.push(rows[i]); });'),
			overPack(fold),
		).skipped[0].reason,
		/after its first call/,
	);
});

const rowClasses = {
	'struct A { A() { std::puts("made"); } };': false,
	'struct A { A() : id{next++} {} int id; };': false,
	'struct Base { int id = next++; };\nstruct A final : public Base {};': false,
	'struct A { A() : name("a"), id{1} { size = 2; } void run() { int n = i++; go(n); } };': true,
};
for (const [code, isQuiet] of Object.entries(rowClasses)) {
	test(`a tuple is ${isQuiet ? 'sharded' : 'left whole'} with the row ${code}`, t => {
		const {skipped} = readWith(t, `${code}\n${overPack(fold)}`);
		t.deepEqual(
			skipped.map(({reason}) => /may have an effect/.test(reason)),
			isQuiet ? [] : [true],
		);
	});
}
