import {lineDirective} from '../relocate.ts';
import {applyEdits, type Span} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {type Layout, layOut} from './layout.ts';
import type {Member} from './member.ts';
import {isQualified, tokenPattern} from './tokens.ts';

/** A file as it goes into a shard. */
type Copy = {
	file: CppFile;
	layout: Layout;
	spelledPath: string;
	/** The new spelling of each name that is kept apart from those of the other files. */
	renames: ReadonlyMap<string, string>;
	/** Gives the text that stands for one section. */
	enclose(text: string, section: number): string;
};

export function copyOf(member: Member, renames: Copy['renames'], enclose: Copy['enclose']): Copy {
	const {path, spelledPath, context} = member;
	const file = context.tree.scan(path);
	return {file, layout: layOut(file, context.tree, spelledPath), spelledPath, renames, enclose};
}

/** Two underscores in a row would make a reserved name. */
export const spellingsFor = ({site}: Member, names: string[]): Map<string, string> =>
	new Map(names.map(name => [name, `shard_tui_${site}${name.startsWith('_') ? 'u' : '_'}${name}`]));

/** The frame once, and after each of its directives what each file has there. */
export function interleave(copies: Copy[]): string {
	// An index file has a shorter frame, and must not see the `using` lines of the others.
	const ordered = copies.toSorted((a, b) => a.layout.frame.length - b.layout.frame.length);
	const framer = ordered.at(-1);
	if (!framer) return '';
	const blocks = framer.layout.sections.flatMap((_, section) => {
		const code = ordered.flatMap(copy => renderSection(copy, section) ?? []);
		const directive = framer.layout.frame[section];
		if (!directive) return code;
		return [...code, lineDirective(directive.line, framer.spelledPath), directive.text];
	});
	return `${blocks.join('\n')}\n`;
}

function renderSection(copy: Copy, section: number): string | undefined {
	const {file, layout, spelledPath} = copy;
	const span = layout.sections[section];
	const isLast = section === layout.frame.length;
	if (!span) return undefined;
	const isBlank = file.text(span).trim() === '';
	const speaksToLinter = file.source.slice(span.start, span.end).includes('NOLINT');
	if (isBlank && !isLast && !speaksToLinter) return undefined;

	const position = lineDirective(file.lineAt(span.start), spelledPath);
	const macros = isLast ? macrosChangedBy(layout) : [];
	// The empty line ends a comment that the file's last backslash would continue.
	const text = copy.enclose(`${position}\n${renameIn(copy, span)}\n`, section);
	return [
		...macros.map(name => `#pragma push_macro("${name}")`),
		text,
		...macros.map(name => `#pragma pop_macro("${name}")`),
	].join('\n');
}

function macrosChangedBy({ownDirectives}: Layout): string[] {
	const changes = ownDirectives.filter(({keyword}) => keyword === 'define' || keyword === 'undef');
	return [...new Set(changes.flatMap(({rest}) => /^\w+/.exec(rest) ?? []))];
}

function renameIn({file, renames}: Copy, {start, end}: Span): string {
	const source = file.source.slice(start, end);
	if (renames.size === 0) return source;
	const matches = [...file.bare.slice(start, end).matchAll(tokenPattern)];
	const tokens = matches.map(([token]) => token);
	const edits = matches.flatMap(({0: token, index}, position) => {
		const text = renames.get(token);
		if (text === undefined || isQualified(tokens, position)) return [];
		return {start: index, end: index + token.length, text};
	});
	return applyEdits(source, edits);
}
