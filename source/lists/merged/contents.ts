import {type Declaration, describeStatement, enumerationNames} from './declarations.ts';
import type {Refusal} from './refusal.ts';
import {splitStatements} from './statements.ts';
import {isWord, tokenize} from './tokens.ts';

/** One section of a file, with its comments, literals and directives blanked. */
export type Section = {index: number; bare: string};

/** What a file declares, read from its own text or from the preprocessor's output. */
export type Contents = {
	declarations: Array<Declaration & {section: number}>;
	/** The declarations of each name that the file brings. */
	names: Map<string, Declaration[]>;
	/** Every word, but for the name of a template where the file specializes it. */
	words: Set<string>;
	/** Its using-directives and using-declarations, which the next file in a shard sees too. */
	usings: string[];
};

export function readContents(sections: Section[]): Contents | Refusal {
	const declarations = new Map<string, Declaration & {section: number}>();
	for (const {index, bare} of sections) {
		const {statements, isComplete} = splitStatements(tokenize(bare));
		if (!isComplete) return insideBlock;
		// Compiler passes mostly agree, and what they share counts once.
		for (const statement of statements) {
			const key = [...statement.scope, '/', ...statement.tokens].join(' ');
			if (declarations.has(key)) continue;
			declarations.set(key, {...describeStatement(statement), section: index});
		}
	}

	const all = [...declarations.values()];
	const usings = all.filter(({kind}) => kind === 'using');
	return {
		declarations: all,
		names: namesIn(all),
		words: new Set(all.flatMap(wordsIn)),
		usings: usings.map(({section, scope, tokens}) => [section, ...scope, ...tokens].join(' ')),
	};
}

const insideBlock: Refusal = {
	reason: 'a directive before its last #include stands inside brackets, or they do not balance',
	near: [],
	fix: 'Include headers outside every namespace and function.',
};

function namesIn(declarations: Declaration[]): Map<string, Declaration[]> {
	const names = new Map<string, Declaration[]>();
	for (const declaration of declarations) {
		for (const name of namesBroughtBy(declaration))
			names.set(name, [...(names.get(name) ?? []), declaration]);
	}
	return names;
}

function namesBroughtBy(declaration: Declaration): string[] {
	const {kind, name, isQualified, isSpecialization} = declaration;
	if (kind === 'enumeration') return enumerationNames(declaration);
	return name === '' || isQualified || isSpecialization ? [] : [name];
}

const wordsIn = ({tokens, nameAt, isSpecialization}: Declaration): string[] =>
	tokens.filter((token, index) => isWord(token) && !(isSpecialization && index === nameAt));

export const isInstantiation = ({kind, isSpecialization}: Declaration): boolean =>
	kind === 'instantiation' || isSpecialization;

export const headOf = ({tokens, headEnd}: Declaration): string[] => tokens.slice(0, headEnd);
