import {bracesAround, type Declaration, headsAround, withEmptyBraces} from './declarations.ts';

/** A place that names a variable, and the declaration at namespace scope that holds it. */
export type Mention = {offset: number; holder: Declaration};

/** Those from `start` on, without any in a branch that cannot be compiled. */
export function findMentions(
	code: string,
	name: string,
	start: number,
	declarations: Declaration[],
): Mention[] {
	const pattern = new RegExp(
		String.raw`(?<![\w$.]|->)${name.replaceAll('$', '\\$')}(?![\w$])`,
		'g',
	);
	return declarations
		.filter(({end}) => end > start)
		.flatMap(holder => {
			const from = Math.max(start, holder.start);
			const text = code.slice(from, holder.end);
			const matches = text.includes(name) ? [...text.matchAll(pattern)] : [];
			return matches.map(({index}) => ({offset: from + index, holder}));
		})
		.filter(mention => !isRuledOut(code, mention));
}

const assertedChain = /static_assert\(([^;]*?)(?:,"")?\);((?:ifconstexpr\([^;{]*\)\{\}else)+)$/;

/** Whether it is in the last `else` of an `if constexpr` whose conditions cover what a `static_assert` allows. */
function isRuledOut(code: string, {holder, offset}: Mention): boolean {
	const [outer, inner] = bracesAround(code, holder, offset).slice(-2);
	if (outer === undefined || inner === undefined) return false;
	const before = withEmptyBraces(code, outer + 1, inner).replaceAll(/\s+/g, '');
	const [, asserted, chain] =
		assertedChain.exec(before.slice(before.lastIndexOf('static_assert'))) ?? [];
	if (!asserted || !chain) return false;
	const handled = new Set(chain.split(/ifconstexpr\(|\)\{\}else|\|\|/));
	return asserted.split('||').every(condition => handled.has(condition));
}

const context = 200;
const changesAfter = /^(?:\+\+|--|->|(?:[-+*/%&|^]|<<|>>)?=(?!=))/;

/** For a number, or an array of `rank` dimensions of them: whether this place surely takes only its value. */
export function isRead(code: string, {offset, holder}: Mention, rank: number): boolean {
	const before = code.slice(Math.max(0, offset - context), offset).trimEnd();
	const element = new RegExp(String.raw`^[\w$]+(?:\s*\[[^[\]]*\]){${rank}}\s*`);
	const text = code.slice(offset, offset + context);
	if (!element.test(text)) return false;
	const after = text.replace(element, '');
	if (/(?:&|\+\+|--|>>|::)$/.test(before) || changesAfter.test(after)) return false;
	if (/^(?:[-+*/%<>^|&?]|[=!]=)/.test(after) || /(?:[-+*/%!~]=?|==)$/.test(before)) return true;
	if (!after.startsWith(';')) return false;
	// A copy, unless it binds a reference.
	if (/[;{}][\w\s.]*=$/.test(before) && !/decltype/.test(before)) return true;
	const heads = headsAround(code, holder, offset);
	const returnsValue = heads.every(({text: head}) => !/&.*\(|->|\bauto\b|\[\]/.test(head));
	return (
		/\breturn$/.test(before) &&
		returnsValue &&
		heads.some(({text: head}) => builtInResult.test(head))
	);
}

const builtInResult = /\b(?:int|long|short|char|float|double|bool|unsigned|\*) [\w: ]+ \(/;
