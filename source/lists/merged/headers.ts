import * as z from 'zod';
import {blankLiterals} from '../scanner/code.ts';
import {type Declaration, describeStatement, signatureOf} from './declarations.ts';
import {splitStatements} from './statements.ts';
import {isWord, tokenize} from './tokens.ts';

/** The names in the headers that a family includes, as the preprocessor shows them. */
export type Headers = {
	macros: Set<string>;
	/** Every name that may be declared in a namespace. */
	declared: Set<string>;
	/** Those of them that have a body or a value. */
	defined: Set<string>;
	/** Every word that stands anywhere but as the name that a declaration brings. */
	used: Set<string>;
	/** Of the functions and classes that are declared without a body. */
	prototypes: Set<string>;
};

/** One name on each line, which is read much faster than an array. */
export const storedHeadersSchema = z.object({
	macros: z.string(),
	declared: z.string(),
	defined: z.string(),
	used: z.string(),
	prototypes: z.string(),
});

type StoredHeaders = z.infer<typeof storedHeadersSchema>;

export const openHeaders = (stored?: StoredHeaders): Headers => ({
	macros: new Set(stored?.macros.split('\n')),
	declared: new Set(stored?.declared.split('\n')),
	defined: new Set(stored?.defined.split('\n')),
	used: new Set(stored?.used.split('\n')),
	prototypes: new Set(stored?.prototypes.split('\n')),
});

export const mentions = ({declared, used}: Headers, name: string): boolean =>
	declared.has(name) || used.has(name);

/** Takes the preprocessor's output for each compiler pass, with its `#define` lines. */
export function summarizeHeaders(passes: string[]): StoredHeaders {
	const headers = openHeaders();
	for (const output of passes) {
		const code = output.replaceAll(/^#(?:define (\w+))?.*/gm, (_line, macro?: string) => {
			if (macro) headers.macros.add(macro);
			return '';
		});
		// Only this macro can have given the name of the file that was preprocessed.
		if (/\/shard_tui_\w+\.[\w+]+"/.test(code)) headers.used.add('__BASE_FILE__');
		for (const statement of splitStatements(tokenize(blankLiterals(code))).statements)
			addDeclaration(headers, describeStatement(statement));
	}
	const wordsOf = (tokens: Set<string>): string => [...tokens].filter(isWord).join('\n');
	return {
		macros: wordsOf(headers.macros),
		declared: wordsOf(headers.declared),
		defined: wordsOf(headers.defined),
		used: wordsOf(headers.used),
		prototypes: [...headers.prototypes].join('\n'),
	};
}

function addDeclaration(headers: Headers, declaration: Declaration): void {
	const {tokens, name, nameAt, kind, isDefinition, isSpecialization, scope} = declaration;
	for (const [index, token] of tokens.entries()) if (index !== nameAt) headers.used.add(token);
	for (const namespace of scope) headers.declared.add(namespace);
	if (kind === 'instantiation' || kind === 'assertion') return;

	if (name === '') {
		for (const token of possibleNames(declaration)) {
			headers.declared.add(token);
			headers.defined.add(token);
		}
		return;
	}
	headers.declared.add(name);
	// A full specialization is no body from which a compiler could make another.
	const isGeneric = declaration.isTemplate || !isSpecialization;
	if (isDefinition && isGeneric) headers.defined.add(name);
	if (!isDefinition) headers.prototypes.add(signatureOf(declaration));
}

/** Where a declaration is not understood, any word that a name's follower follows may be one. */
function possibleNames({tokens, kind}: Declaration): string[] {
	if (kind === 'unknown' && tokens.slice(0, tokens.indexOf('(')).includes('operator')) {
		const isFunction = !tokens.slice(0, tokens.indexOf('operator')).includes('{');
		if (isFunction) return [];
	}
	return tokens.filter((_, index) => /^[=;,:(){}[]$|^final$/.test(tokens[index + 1] ?? ''));
}
