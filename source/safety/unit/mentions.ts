import {
	bracesAround,
	type Declaration,
	endOfBraces,
	findStop,
	headsAround,
	withEmptyBraces,
} from './declarations.ts';

/** A place that names a variable, and the declaration at namespace scope that holds it. */
export type Mention = {offset: number; holder: Declaration};

/**
 * Those from `start` on, without any of a local variable of that name, or in a branch that cannot
 * be compiled.
 */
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
			const mentions = matches.map(({index}) => ({offset: from + index, holder}));
			return withoutShadowed(code, mentions);
		})
		.filter(mention => !isRuledOut(code, mention));
}

function withoutShadowed(code: string, mentions: Mention[]): Mention[] {
	let shadowEnd = 0;
	return mentions.filter(mention => {
		const before = textBefore(code, mention.offset);
		if (endsInType.test(before) && !/\bextern\b[^;{}]*$/.test(before))
			shadowEnd = Math.max(shadowEnd, endOfScope(code, mention));
		return mention.offset >= shadowEnd || before.endsWith('::');
	});
}

const beforeExpression =
	'return|co_\\w+|case|else|do|throw|delete|sizeof|using|and|or|not|xor|bit\\w+|compl|\\w+_eq|__\\w+__';
// After other names, `*` and `&` may be operators.
const endsInType = new RegExp(
	String.raw`\b(?!(?:${beforeExpression})$)[A-Za-z_]\w*$|\b(?:auto|char|int|float|double|void|const [\w:]+)\s*[&*]+$`,
);

/**
 * Where a variable that is declared at this place ends: with its block, or with what its
 * parentheses belong to.
 */
function endOfScope(code: string, {offset, holder}: Mention): number {
	const statement =
		code
			.slice(Math.max(holder.start, offset - longestHead), offset)
			.split(/[;{}]/)
			.at(-1) ?? '';
	const isInParentheses = statement.split('(').length > statement.split(')').length;
	const block = bracesAround(code, holder, offset).at(-1);
	if (isInParentheses) {
		const stop = findStop(code, offset - statement.length);
		return code[stop] === '{' ? endOfBraces(code, stop) : stop;
	}

	return block === undefined ? offset + 1 : endOfBraces(code, block);
}

const longestHead = 4000;
const context = 200;

const textBefore = (code: string, offset: number): string =>
	code.slice(Math.max(0, offset - context), offset).trimEnd();

const assertedChain = /static_assert\(([^;]*?)(?:,"")?\);((?:ifconstexpr\([^;{]*\)\{\}else)+)$/;

/**
 * Whether it is in the last `else` of an `if constexpr` whose conditions cover what a
 * `static_assert` allows.
 */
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

const changesAfter = /^(?:\+\+|--|->|(?:[-+*/%&|^]|<<|>>)?=(?!=))/;

/**
 * For a number, or an array of `rank` dimensions of them: whether this place surely takes only its
 * value.
 */
export function isRead(code: string, {offset, holder}: Mention, rank: number): boolean {
	const before = textBefore(code, offset);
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
