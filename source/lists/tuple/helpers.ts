import {digest} from '../../support/files.ts';
import {compact} from '../scanner/code.ts';
import {tagOf} from '../symbols.ts';
import type {Call} from './calls.ts';
import type {TupleFile} from './reader.ts';

/*
 * A dispatcher is the original file, in which each registrar call becomes a loop over the original
 * list. The loop calls `add<List<Row>, Output>`, which it only declares. A shard defines `add`, and
 * names it for the rows that it owns. So a row that is lost or misread is a link error.
 *
 * Lists are passed as pointers, and every call is qualified: a lookup by the types of the
 * arguments, or an overload that failed on the list itself, would instantiate every row.
 */

export const toolsNamespace = '::shard_tui_lists';

/** `only` is a list of the row at one position. `keep` blanks rows, and leaves their positions. */
export const listTools = `namespace shard_tui_lists {
template <class...> struct rows;
struct blank;
template <class> using none = rows<>;

template <unsigned...> struct indices;
template <class, class> struct doubled;
template <unsigned... Low, unsigned... High> struct doubled<indices<Low...>, indices<High...>> {
  using type = indices<Low..., (sizeof...(Low) + High)...>;
};
template <unsigned Count>
struct below : doubled<typename below<Count / 2>::type, typename below<Count - Count / 2>::type> {};
template <> struct below<0> { using type = indices<>; };
template <> struct below<1> { using type = indices<0>; };

template <unsigned, class Row> struct item { using type = Row; };
template <class, class...> struct items;
template <unsigned... Index, class... Rows>
struct items<indices<Index...>, Rows...> : item<Index, Rows>... {};
template <unsigned Index, template <class...> class List, class Row>
item<0, List<Row>> find(item<Index, Row>*);
template <unsigned, template <class...> class List> item<0, List<>> find(...);
template <class, unsigned> struct at;
template <template <class...> class List, class... Rows, unsigned Index>
struct at<List<Rows...>, Index> {
  using all = items<typename below<sizeof...(Rows)>::type, Rows...>;
  using found = decltype(${toolsNamespace}::find<Index, List>(static_cast<all*>(nullptr)));
};
template <class List, unsigned Index> using only = typename at<List, Index>::found::type;

template <bool, class Row> struct kept { using type = Row; };
template <class Row> struct kept<false, Row> { using type = blank; };
template <class, bool...> struct masked;
template <template <class...> class List, class... Rows, bool... Keeps>
struct masked<List<Rows...>, Keeps...> { using type = List<typename kept<Keeps, Rows>::type...>; };
template <class List, bool... Keeps> using keep = typename masked<List, Keeps...>::type;
}`;

/** Private to one function of one source, since a registrar may mean something else in another. */
export function helperNamespace({file, name, prologue}: TupleFile, call: Call): string {
	const {start, bodyStart = start, scopes} = call.owner;
	const head = compact(file.text({start, end: bodyStart}));
	const identity = digest([name, prologue, ...scopes, head, call.registrar].join(' '), 10);
	const code = (Number.parseInt(identity, 16) % 36 ** 6).toString(36).padStart(6, '0');
	return `shard_tui_${code}`;
}

export const eachRow = (helpers: string, key: string): string =>
	`${helpers}::each<${tagOf(key)}ULL>`;

/**
 * Stands just before the function that calls the registrar, so that the registrar's name means what
 * it meant there. `add` is hidden, so that a shared library exports nothing new.
 */
export function renderHelpers(helpers: string, call: Call, role: 'declare' | 'define'): string {
	const register = `${helpers}_register`;
	const attributes = role === 'define' ? 'used, noinline, ' : '';
	const body = role === 'define' ? ` {\n  ${register}<One>(${output});\n}` : ';';
	const code = `template <class One, class Output> static void ${register}(Output& ${output}) {
  ${call.registrar}(${output}, One{});
}
namespace ${helpers} {
template <class One, class Output>
__attribute__((${attributes}visibility("hidden"))) void add(Output& ${output})${body}
${renderLoop(helpers, register)}
}`;
	const hasLinkageBlock = call.owner.scopes.some(scope => scope.startsWith('extern'));
	return hasLinkageBlock ? `extern "C++" {\n${code}\n}` : code;
}

const output = 'shard_tui_output';
const rows = `${toolsNamespace}::rows`;
const listAndOutput = 'template <class...> class List, class Output';

/** `step` names a row's place in symbols. A filler goes straight to the registrar. */
const renderLoop = (helpers: string, register: string): string => `
template <unsigned long long, unsigned, class One, class Output>
static void step(Output& ${output}) {
  ${helpers}::add<One, Output>(${output});
}
template <unsigned long long Tag, unsigned Later, ${listAndOutput}, class Row>
static void visit(Output& ${output}, ${rows}<Row>*) {
  ${helpers}::step<Tag, Later, List<Row>>(${output});
}
template <unsigned long long, unsigned, ${listAndOutput}>
static void visit(Output& ${output}, ${rows}<decltype(nullptr)>*) {
  ${register}<List<decltype(nullptr)>>(${output});
}
template <unsigned long long, unsigned, ${listAndOutput}>
static void visit(Output&, ${rows}<${toolsNamespace}::blank>*) {}
template <unsigned long long Tag, ${listAndOutput}, class... Rows, unsigned... Index>
static void walk(Output& ${output}, ${rows}<Rows...>*, ${toolsNamespace}::indices<Index...>*) {
  const int shard_tui_order[] = {0, (${helpers}::visit<Tag, sizeof...(Rows) - 1 - Index, List>(
    ${output}, static_cast<${rows}<Rows>*>(nullptr)), 0)...};
  static_cast<void>(shard_tui_order);
  static_cast<void>(${output});
}
template <unsigned long long Tag, ${listAndOutput}, class... Rows>
static void each(Output& ${output}, List<Rows...>*) {
  ${helpers}::walk<Tag, List>(${output}, static_cast<${rows}<Rows...>*>(nullptr),
    static_cast<typename ${toolsNamespace}::below<sizeof...(Rows)>::type*>(nullptr));
}`;
