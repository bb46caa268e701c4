import {closingOf, outline} from './tokens.ts';

/** The tokens of one declaration at namespace scope. */
export type Statement = {
	tokens: string[];
	/** The namespaces around it, outermost first. An unnamed one is the empty string. */
	scope: readonly string[];
};

/** After a closing brace, these show that it closed an initializer and not a function's body. */
const continuations = new Set('> , { . = & | ? : ( ;'.split(' '));
const endedBySemicolon = new Set('= struct class union enum typedef using'.split(' '));

/** Splits code at namespace scope. It is complete if it ends between declarations, in no block. */
export function splitStatements(tokens: string[]): {statements: Statement[]; isComplete: boolean} {
	const statements: Statement[] = [];
	const outer: Array<readonly string[]> = [];
	let scope: readonly string[] = [];
	let start = 0;
	let isBalanced = true;
	const finish = (end: number): void => {
		const isEmpty = end === start || tokens[start] === ';';
		if (!isEmpty) statements.push({tokens: tokens.slice(start, end), scope});
		start = end;
	};

	for (let index = 0; index < tokens.length; index++) {
		const token = tokens[index];
		if (token === ';') {
			finish(index + 1);
		} else if (token === '}') {
			finish(index);
			isBalanced &&= outer.length > 0;
			scope = outer.pop() ?? [];
			start = index + 1;
		} else if (token === '(') {
			index = closingOf(tokens, index);
		} else if (token === '{') {
			const head = tokens.slice(start, index);
			const opened = namespacesOpenedBy(head);
			if (opened) {
				outer.push(scope);
				scope = [...scope, ...opened];
				start = index + 1;
				continue;
			}
			index = closingOf(tokens, index);
			if (!continuations.has(tokens[index + 1] ?? '') && isFunctionHead(head)) finish(index + 1);
		}
		isBalanced &&= index < tokens.length;
	}
	finish(Math.max(start, tokens.length));
	return {statements, isComplete: isBalanced && outer.length === 0};
}

function namespacesOpenedBy(head: string[]): string[] | undefined {
	if (head.length === 2 && head[0] === 'extern' && head[1]?.startsWith('"')) return [];
	if (head[0] !== 'namespace' && head[1] !== 'namespace') return undefined;
	const names = (outline(head) ?? [])
		.map(piece => piece.text)
		.filter(text => text !== 'inline' && text !== 'namespace' && text !== '::');
	return names.length === 0 ? [''] : names;
}

function isFunctionHead(head: string[]): boolean {
	const texts = outline(head)?.map(piece => piece.text);
	if (!texts || texts.includes('operator')) return true;
	const parameters = texts.indexOf('(');
	if (parameters < 0) return false;
	const returnsElaboratedType = parameters === texts.length - 1 && !texts.includes(':');
	if (returnsElaboratedType) return !texts.includes('=');
	return !texts.some(text => endedBySemicolon.has(text));
}
