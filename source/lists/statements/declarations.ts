import {blank, blankLiterals, type Span} from '../scanner/code.ts';
import {opensScope, skipSpace} from './cuts.ts';

/** A declaration at namespace scope, the brace of a namespace, or a pragma, with no macro left. */
export type Declaration = Span & {
	text: string;
	/** `text` with literals and pragmas blanked. */
	bare: string;
	isInUnnamedNamespace: boolean;
};

export function splitDeclarations(text: string): Declaration[] {
	const withPragmas = blankLiterals(text);
	const bare = withPragmas.replaceAll(/^[ \t]*#.*/gm, blank);
	const declarations: Declaration[] = [];
	const areScopesUnnamed: boolean[] = [];
	let start = skipSpace(text, 0);
	while (start < text.length) {
		const end =
			text[start] === '#' ? endOfPragma(withPragmas, start) : endOfDeclaration(bare, start);
		const own = {text: text.slice(start, end), bare: bare.slice(start, end)};
		const isInUnnamedNamespace = areScopesUnnamed.includes(true);
		declarations.push({start, end, ...own, isInUnnamedNamespace});
		if (own.bare === '}') areScopesUnnamed.pop();
		if (own.bare.endsWith('{')) areScopesUnnamed.push(/\bnamespace\s*\{$/.test(own.bare));
		start = skipSpace(text, end);
	}
	return declarations;
}

function endOfPragma(text: string, start: number): number {
	const end = text.indexOf('\n', start);
	return end < 0 ? text.length : end;
}

function endOfDeclaration(bare: string, start: number): number {
	const marks = /[(){};]/g;
	marks.lastIndex = start;
	let depth = 0;
	let isType: boolean | undefined;
	for (let match = marks.exec(bare); match; match = marks.exec(bare)) {
		const {0: mark, index} = match;
		if (mark === '{' && depth === 0 && isType === undefined) {
			const head = bare.slice(start, index);
			if (opensScope(head)) return index + 1;
			isType = isTypeHead(outline(head));
		}
		if (mark === '(' || mark === '{') depth++;
		else if (depth === 0) return mark === ';' || index === start ? index + 1 : index;
		else if (mark !== ';' && --depth === 0 && mark === '}') {
			if (!isType && startsDeclaration(bare, index + 1)) return index + 1;
		}
	}
	return start + Math.max(1, bare.slice(start).trimEnd().length);
}

/** After a brace, anything else continues the declaration, as `, b{2} {` or `catch` does. */
function startsDeclaration(bare: string, offset: number): boolean {
	const start = /(?!catch\b)(?:[\w}[]|::|$)/y;
	start.lastIndex = skipSpace(bare, offset);
	return start.test(bare);
}

export const isTypeHead = (outlined: string): boolean =>
	!/[(=]/.test(outlined) && /\b(?:struct|class|union|enum)\b/.test(outlined);

const bracketOperator = String.raw`\(\s*\)|(?:new|delete)?\s*\[\s*\]|"\s*"\s*`;
const signOperator = String.raw`<=>|<<=?|>>=?|->\*?|&&|\|\||\+\+|--|[-+*/%^&|!=<>]=?|[~,]`;
const operatorName = new RegExp(
	String.raw`\boperator\b\s*(?:${bracketOperator}|${signOperator})?`,
	'g',
);
const attribute = /\b(?:__attribute(?:__)?|__declspec|alignas|__launch_bounds__)\s*\(\s*\)/g;
const wordWithOperand = /\b(?:decltype|noexcept|throw|__typeof__|typeof|asm|__asm__)\s*\(\s*\)/g;

/** A declaration's top level, at the same offsets: attributes and all in brackets are blank. */
export function outline(bare: string): string {
	const asWord = (text: string): string => '_'.repeat(text.length);
	const named = bare
		.replace(operatorName, match => 'operator'.padEnd(match.length, '_'))
		.replaceAll(/\[\[[^[\]]*\]\]/g, blank);
	return blankInside(blankInside(named, /([({[])|[)}\]]/g), /(<)|(?<!-)>/g)
		.replace(attribute, blank)
		.replace(wordWithOperand, asWord);
}

/** The pattern captures opening brackets. One that is never closed is left as it is. */
function blankInside(text: string, brackets: RegExp): string {
	let result = '';
	let depth = 0;
	let opening = 0;
	for (const {1: opener, index} of text.matchAll(brackets)) {
		if (opener !== undefined) {
			if (depth++ === 0) opening = index;
		} else if (depth > 0 && --depth === 0) {
			result += text.slice(result.length, opening + 1) + ' '.repeat(index - opening - 1);
		}
	}
	return result + text.slice(result.length);
}
