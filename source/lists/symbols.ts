import {digest} from '../support/files.ts';

/** The number by which generated code names an instance or a call site, in symbols and traces. */
export const tagOf = (key: string): number => Number.parseInt(digest(key, 10), 16);

/** Namespaces come first. The rest of a name, which may be huge, is never searched. */
const longestPrefix = 400;

/** The tag in the printed name of a loop over rows. */
export function tagInName(name: string): number | undefined {
	const match = /\bshard_tui_\w{6}::(?:each|step)<(\d+)/.exec(name.slice(0, longestPrefix));
	return match ? Number(match[1]) : undefined;
}

export type InstanceSymbol =
	/** The function that builds one instance. */
	| {role: 'add'; key: string}
	/** One place in a list that asks for it. `later` rows follow in that call. */
	| {role: 'step'; key: string; tag: number; later: number};

/** Reads a demangled symbol. `key` holds the row's type as the compiler sees it. */
export function parseInstanceSymbol(name: string): InstanceSymbol | undefined {
	const match = /^void (?:\w+::)*(shard_tui_\w{6})::(?:add<|step<(\d+)ull, (\d+)u, )/.exec(name);
	if (!match || !name.endsWith('&)')) return undefined;
	// The parameter repeats the last template argument, so the tail is equal for both roles.
	const key = `${match[1]} ${name.slice(match[0].length)}`;
	return match[2] === undefined
		? {role: 'add', key}
		: {role: 'step', key, tag: Number(match[2]), later: Number(match[3])};
}

/** Follows an instance in a shard without a dispatcher, so that its object shows it. */
export const instanceMarker = (id: string): string =>
	`__attribute__((used)) static const char shard_tui_has_${id} = 0;`;
