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
		if (endsInType(before)) shadowEnd = Math.max(shadowEnd, endOfScope(code, mention));
		return mention.offset >= shadowEnd || before.endsWith('::');
	});
}

const keywordBefore = /\b(?:return|co_\w+|case|else|do|throw|delete|sizeof|using)$/;
const operatorWordBefore = /\b(?:(?:and|x?or|not)(?:_eq)?|bitand|bitor|compl)$/;
// After other names, `*` and `&` may be operators.
const pointerType = /\b(?:auto|char|int|float|double|void|const [\w:]+)\s*[&*]+$/;

/** Whether a name after this text is being declared. */
function endsInType(before: string): boolean {
	if (keywordBefore.test(before) || operatorWordBefore.test(before)) return false;
	if (/\bextern\b[^;{}]*$/.test(before)) return false;
	return /\b[A-Za-z]\w*$/.test(before) || pointerType.test(before);
}

/**
 * Where a variable that is declared at this place ends: with its block, or with what its
 * parentheses belong to.
 */
function endOfScope(code: string, {offset, holder}: Mention): number {
	const before = code.slice(Math.max(holder.start, offset - longestHead), offset);
	const statement = before.split(/[;{}]/).at(-1) ?? '';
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

const changedBefore = /(?:&|\+\+|--|>>|::)$/;
const changedAfter = /^(?:\+\+|--|->|(?:[-+*/%&|^]|<<|>>)?=(?!=))/;
const operatorBefore = /(?:[-+*/%!~]=?|==)$/;
const operatorAfter = /^(?:[-+*/%<>^|&?]|[=!]=)/;
// Unlike the initialiser of a reference.
const copiedInto = /[;{}][\w\s.]*=$/;

/**
 * For a number, or an array of `rank` dimensions: whether this place surely only takes its value.
 */
export function isRead(code: string, mention: Mention, rank: number): boolean {
	const element = new RegExp(String.raw`^[\w$]+(?:\s*\[[^[\]]*\]){${rank}}\s*`);
	const text = code.slice(mention.offset, mention.offset + context);
	if (!element.test(text)) return false;

	const before = textBefore(code, mention.offset);
	const after = text.replace(element, '');
	if (changedBefore.test(before) || changedAfter.test(after)) return false;
	if (operatorBefore.test(before) || operatorAfter.test(after)) return true;
	if (!after.startsWith(';')) return false;
	return copiedInto.test(before) || (/\breturn$/.test(before) && returnsCopy(code, mention));
}

const builtInResult = /\b(?:int|long|short|char|float|double|bool|unsigned|\*) [\w: ]+ \(/;
const mayReturnReference = /&.*\(|->|\bauto\b|\[\]/;

function returnsCopy(code: string, {holder, offset}: Mention): boolean {
	const heads = headsAround(code, holder, offset).map(({text}) => text);
	return (
		heads.some(head => builtInResult.test(head)) &&
		!heads.some(head => mayReturnReference.test(head))
	);
}
