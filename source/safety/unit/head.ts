/** What comes before a declaration's body. */
export type Head = {
	kind: 'function' | 'class' | 'other';
	/**
	 * Without attributes and template arguments, and with nothing inside brackets but the
	 * parentheses' own text.
	 */
	text: string;
	attributes: string;
	template: 'none' | 'template' | 'specialisation' | 'instantiation';
};

/** Words whose parentheses are no part of a declarator. */
const aside = /^(?:__)?(?:attribute|declspec|alignas|decltype|typeof|asm|noexcept)(?:__)?$/;
const token = /operator\s*(?:\(\s*\)|[^\w\s(]+)|[\w$]+|::|->|\[\[|<<|[<=!]=|(?<=\s)>=|\S/g;

export function readHead(code: string): Head {
	const tokens = code.match(token) ?? [];
	const kept: string[] = [];
	let attributes = '';
	let isInitialiser = false;
	for (let index = 0; index < tokens.length; index++) {
		const word = tokens[index] ?? '';
		const isAside = word === '[[' || (aside.test(word) && tokens[index + 1] === '(');
		if (isAside) {
			const end = endOfBrackets(tokens, word === '[[' ? index : index + 1);
			attributes += ` ${tokens.slice(index, end).join(' ')} `;
			if (/decltype|typeof/.test(word)) kept.push('auto');
			index = end;
		} else if (word === '<') {
			index = endOfArguments(tokens, index);
		} else if (word === '(' || word === '[') {
			const end = endOfBrackets(tokens, index);
			kept.push(word === '(' ? `(${withoutBrackets(tokens.slice(index + 1, end))})` : '[]');
			index = end;
		} else {
			isInitialiser ||= word === '=';
			kept.push(word.startsWith('operator') && !/^\w+$/.test(word) ? 'operator' : word);
		}
	}

	const text = kept.join(' ');
	return {kind: kindOf(text, isInitialiser), text, attributes, template: templateOf(code)};
}

function kindOf(text: string, isInitialiser: boolean): Head['kind'] {
	if (isInitialiser) return 'other';
	if (text.includes('(')) return 'function';
	return /\b(?:struct|class|union|enum)\b/.test(text) ? 'class' : 'other';
}

function templateOf(code: string): Head['template'] {
	const match = /^\s*(?:extern\s+)?template\s*(<\s*>|<)?/.exec(code);
	if (!match) return 'none';
	if (match[1] === undefined) return 'instantiation';
	return match[1] === '<' ? 'template' : 'specialisation';
}

const withoutBrackets = (tokens: string[]): string => tokens.join(' ').replaceAll(/[(),=]/g, '|');

const depthChanges = new Map([
	['(', 1],
	['[', 1],
	['[[', 2],
	[')', -1],
	[']', -1],
]);

function endOfBrackets(tokens: string[], start: number): number {
	let depth = 0;
	for (let index = start; index < tokens.length; index++) {
		depth += depthChanges.get(tokens[index] ?? '') ?? 0;
		if (depth === 0) return index;
	}

	return tokens.length;
}

/** Where the `<` is a comparison, and so never closes, it is its own end. */
function endOfArguments(tokens: string[], start: number): number {
	let depth = 0;
	for (let index = start; index < tokens.length; index++) {
		const word = tokens[index];
		if (word === '(') index = endOfBrackets(tokens, index);
		else if (word === '<') depth++;
		else if (word === '>' && --depth === 0) return index;
	}

	return start;
}

export const hasAttribute = ({attributes}: Head, names: string): boolean =>
	new RegExp(String.raw`\b(?:__)?(?:${names})(?:__)?\b`).test(attributes);
