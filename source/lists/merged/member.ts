import path from 'node:path';
import {digest, displayPath} from '../../support/files.ts';
import {spellingOf} from '../relocate.ts';
import {identifiersIn, NotUnderstood, normalizeLineEnds} from '../scanner/code.ts';
import type {Leftover} from '../types.ts';
import {type Contents, headOf, isInstantiation, readContents} from './contents.ts';
import {findLayoutProblem, layOut} from './layout.ts';
import {isRefusal, type Refusal} from './refusal.ts';

/** What a file's own text shows. Files that differ only in their numbers and flags share one. */
export type Pattern = {
	frame: string[];
	/** Equal for files that have the same frame, and the same brackets and semicolons. */
	shape: string;
	/** Equal for files that can share a shard. */
	prologue: string;
	contents: Contents | Refusal;
	hasOwnDirectives: boolean;
	/** The words in its pragmas, where no name is replaced. */
	pinned: Set<string>;
};

export type Member = Leftover & {
	spelledPath: string;
	/** Stands for its path, and is the same on every machine. */
	site: string;
	textDigest: string;
	pattern: Pattern;
};

const literals = /(#.*(?:\\\n.*)*)|\b(?:\d+|true|false)\b/g;

/** Gives a function that reads a file, or gives undefined for one that cannot be scanned. */
export function memberReader(): (file: Leftover) => Member | undefined {
	const members = new Map<Leftover, Member | undefined>();
	const patterns = new Map<string, Pattern>();

	const read = (file: Leftover): Member | undefined => {
		const text = normalizeLineEnds(file.context.tree.text(file.path));
		const spelledPath = spellingOf(file.path, file.context.commands);
		const key = digest(path.dirname(spelledPath) + text.replace(literals, '$1~'), 20);
		const pattern = patterns.get(key) ?? readPattern(file, spelledPath);
		if (!pattern) return undefined;
		if (!patterns.has(key) && isIndifferentToLiterals(pattern.contents)) patterns.set(key, pattern);
		return {...file, spelledPath, site: siteOf(file), textDigest: digest(text), pattern};
	};
	return file => members.getOrInsertComputed(file, () => read(file));
}

const siteOf = ({path: file, context}: Leftover): string =>
	digest(displayPath(context.tree.root, displayPath(context.flags.directory, file)), 10);

function readPattern({path: file, context}: Leftover, spelledPath: string): Pattern | undefined {
	let scanned;
	try {
		scanned = context.tree.scan(file);
	} catch (error) {
		if (error instanceof NotUnderstood) return undefined;
		throw error;
	}

	const {bare} = scanned;
	const layout = layOut(scanned, context.tree, spelledPath);
	const sections = layout.sections.map(({start, end}, index) => ({
		index,
		bare: bare.slice(start, end),
	}));
	const contents = findLayoutProblem(scanned, layout) ?? readContents(sections);
	const frame = layout.frame.map(directive => directive.text);
	const usings = isRefusal(contents) ? [] : contents.usings;
	// A macro of the file's own may decide what its `using` lines name.
	const usingMacros = layout.ownDirectives
		.filter(({rest}) => usings.some(line => line.split(' ').includes(rest.replace(/\W.*/s, ''))))
		.map(({rest}) => rest);
	const pragmas = scanned.directives.filter(({keyword}) => keyword === 'pragma');
	return {
		frame,
		shape: digest([...frame, bare.replaceAll(/[^;(){}]+/g, '')].join('\n')),
		prologue: digest(['merged', ...frame, ...usings, ...usingMacros].join('\n')),
		contents,
		hasOwnDirectives: layout.ownDirectives.length > 0,
		pinned: identifiersIn(pragmas.map(({rest}) => rest).join()),
	};
}

/** Literals matter only where they tell one file's function or instantiation from another's. */
function isIndifferentToLiterals(contents: Contents | Refusal): boolean {
	if (isRefusal(contents)) return true;
	return contents.declarations.every(declaration => {
		const head = headOf(declaration);
		if (isInstantiation(declaration) && head.some(token => contents.names.has(token))) return true;
		const isCompared =
			isInstantiation(declaration) || /^(?:function|using)$/.test(declaration.kind);
		return !isCompared || !head.some(token => /^(?:\d|true$|false$)/.test(token));
	});
}
