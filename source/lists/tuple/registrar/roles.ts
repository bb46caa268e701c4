import {findClose, splitBracketed} from '../../scanner/brackets.ts';
import {identifiersIn} from '../../scanner/code.ts';

/**
 * What a name in a registrar stands for. A `list` is all rows, as a value or a type; `rows` is a
 * pack of them; `sequence` is their positions as one value; `derived` is anything else that is
 * worked out from all rows. A `pointer` is the function's own copy of one.
 */
export type Role = 'list' | 'rows' | 'index' | 'count' | 'sequence' | 'derived' | 'pointer';

export type Roles = ReadonlyMap<string, Role>;

const wrappers =
	/^(?:typename )?(?:\w+::)*(?:decay|remove_\w+?)(?:_t)?<(.*)>(?:::type)?$|^decltype\((.*)\)$/;

export function isWholeListType(code: string, roles: Roles): boolean {
	const [, unwrapped, ofValue] = wrappers.exec(code) ?? [];
	const inner = unwrapped ?? ofValue;
	if (inner !== undefined) return isWholeListType(inner, roles);
	const pack = /^[\w:]+<(\w+)\.\.\.>$/.exec(code)?.[1];
	return pack === undefined ? roles.get(code) === 'list' : roles.get(pack) === 'rows';
}

export function isWholeList(code: string, roles: Roles): boolean {
	const [, forwarded] = /^(?:forward<[^<>]*>|move)\((\w+)\)$/.exec(code) ?? [];
	return isWholeListType(forwarded ?? code.replace(/(?:\{\}|\(\))$/, ''), roles);
}

/** `Rows...`, `rows...` or `Rows{}...`. */
export function isAllRows(code: string, roles: Roles): boolean {
	const [, forwarded, plain] =
		/^(?:forward<[^<>]*>\((\w+)\)|(\w+)(?:\{\}|\(\))?)\.\.\.$/.exec(code) ?? [];
	return roles.get(forwarded ?? plain ?? '') === 'rows';
}

export function isCount(code: string, roles: Roles): boolean {
	const pack = /^sizeof\.\.\.\((\w+)\)$/.exec(code)?.[1];
	if (pack !== undefined) return roles.get(pack) === 'rows' || roles.get(pack) === 'index';
	const [, ofTrait, ofMember] =
		/^(?:\w+::)*tuple_size(?:_v)?<(.*)>(?:::value|\{\})?$|^(\w+)(?:::|\.)[sS]ize(?:\(\))?$/.exec(
			code,
		) ?? [];
	const list = ofTrait ?? ofMember;
	return list === undefined ? roles.get(code) === 'count' : isWholeListType(list, roles);
}

export function isSequence(code: string, roles: Roles): boolean {
	const type = code.replace(/(?:\{\}|\(\))$/, '');
	const count = /^(?:\w+::)*make_(?:index_sequence<|integer_sequence<[\w ]+,)(.*)>$/.exec(
		type,
	)?.[1];
	if (count !== undefined) return isCount(count, roles);
	const rows = /^index_sequence_for<(.*)>$/.exec(type)?.[1];
	return rows === undefined ? roles.get(type) === 'sequence' : isAllRows(rows, roles);
}

export const mentionsWhole = (code: string, roles: Roles): boolean =>
	[...identifiersIn(code)].some(name => (roles.get(name) ?? 'pointer') !== 'pointer');

/** Why code that runs once for each row may depend on the other rows, if it may. */
export function findDependence(code: string, roles: Roles): string | undefined {
	const rest = withoutFetches(code, roles).replaceAll(/catch\(\.\.\.\)|\bstatic constexpr\b/g, '');
	if (rest.includes('...')) return 'it looks at all rows while it handles one';
	for (const name of identifiersIn(rest)) {
		if (/^(?:static|thread_local|__PRETTY_FUNCTION__|goto)$/.test(name)) return `it uses ${name}`;
		const role = roles.get(name) ?? 'rows';
		if (role === 'index') return `it uses a row's position, ${name}`;
		if (role === 'pointer' && isChanged(name, rest)) return `it moves its own copy of ${name}`;
		if (role !== 'rows' && role !== 'pointer') return `it uses ${name} while it handles one row`;
	}
	return undefined;
}

const isChanged = (name: string, code: string): boolean =>
	[
		String.raw`(?:\+\+|--)${name}\b(?!->|\[)`,
		String.raw`(?<![\w.>])${name}(?:\+\+|--|[+-]=)`,
		String.raw`(?<![\w.>*])${name}=(?!=)`,
	].some(pattern => new RegExp(pattern).test(code));

/** Takes out `get<I>(list)`, `tuple_element_t<I, List>` and `list[i]`, which give one row. */
function withoutFetches(code: string, roles: Roles): string {
	const fetches = /\b(?:get|tuple_element(?:_t)?)(?=<)|\b(\w+)(?:\[([^[\]]*)\]|\.[aA]t\((\w+)\))/g;
	let result = '';
	let position = 0;
	for (const match of code.matchAll(fetches)) {
		const [text, list, subscript, argument] = match;
		const afterName = match.index + text.length;
		const isSubscript =
			roles.get(list ?? '') === 'list' && isIndex(subscript ?? argument ?? '', roles);
		const end = list === undefined ? endOfFetch(code, afterName, roles) : isSubscript && afterName;
		if (!end || match.index < position) continue;
		result += `${code.slice(position, match.index)} row `;
		position = end;
	}
	return result + code.slice(position);
}

function endOfFetch(code: string, open: number, roles: Roles): number | undefined {
	const angles = splitBracketed(code, open);
	const [index = '', type] = angles?.items.map(({start, end}) => code.slice(start, end)) ?? [];
	if (!angles || !(isIndex(index, roles) || roles.get(index) === 'rows')) return undefined;
	const after = angles.close + 1;
	if (type !== undefined) return isWholeListType(type, roles) ? after : undefined;
	const close = findClose(code, after);
	const isOfList = code[after] === '(' && isWholeList(code.slice(after + 1, close), roles);
	return isOfList ? close + 1 : undefined;
}

function isIndex(code: string, roles: Roles): boolean {
	const [, plain, typed] = /^(?:(\w+)(?:\.value|\(\))?|decltype\((\w+)\)::value)$/.exec(code) ?? [];
	return roles.get(plain ?? typed ?? '') === 'index';
}
