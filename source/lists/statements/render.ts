import type {Instance} from '../../model/instance.ts';
import {generatedBanner, shardPreamble, silence} from '../relocate.ts';
import {isConditional} from '../scanner/cpp-file.ts';
import {instanceMarker} from '../symbols.ts';
import {type Fragment, isCode} from './document.ts';
import {hasRole, type Layout, type Piece} from './layout.ts';
import {Writer} from './writer.ts';

type Edited = {fragments: Fragment[]; pieces: Piece[]};

/** A fragment that every generated file has, after those before it that they differ in. */
export type Section = {edited: Edited[]; kept: Fragment; isOnAnyLine: boolean};

export type Statements = {sections: Section[]; instances: Map<Piece, Instance>};

export function toSections(fragments: Fragment[], {blocks, closers}: Layout): Section[] {
	const byFirst = new Map(blocks.map(block => [block.first, block]));
	const closing = new Set(closers);
	const sections: Section[] = [];
	let edited: Edited[] = [];
	let lastEdited = -1;
	for (const [index, kept] of fragments.entries()) {
		const block = byFirst.get(index);
		if (block) {
			edited.push({fragments: fragments.slice(index, block.last + 1), pieces: block.pieces});
			lastEdited = block.last;
		}
		if (index <= lastEdited) continue;
		sections.push({edited, kept, isOnAnyLine: closing.has(index) || isInert(kept)});
		edited = [];
	}
	return sections;
}

const isInert = ({kind, directives}: Fragment): boolean =>
	kind === 'comment' ||
	(kind === 'directive' && directives.every(({keyword}) => /^(?:else|endif|undef)$/.test(keyword)));

const preamble = `${shardPreamble}\n${silence(['redundant-decls'], ['extra-semi'])}\n`;

/** The source without its instances. It is empty where nothing else must exist once. */
export function renderRemainder({sections}: Statements): string {
	if (!hasRemainder(sections)) return `${generatedBanner}\n`;
	const writer = new Writer();
	for (const section of sections) {
		for (const block of section.edited) {
			const replace = (piece: Piece): string | undefined =>
				piece.role === 'instance' ? piece.inStandIn : undefined;
			writeBlock(writer, block, replace);
		}
		writeKept(writer, section);
	}
	return preamble + writer.text;
}

export const hasRemainder = (sections: Section[]): boolean =>
	sections.some(({edited}) => edited.some(block => hasRole(block, 'once')));

export type Part = Statements & {ids: Set<string>};

/** The parts have the same sections, apart from what is edited. Each instance keeps its place. */
export function renderShard(parts: Part[]): string {
	const writer = new Writer();
	for (const [index, section] of parts[0]?.sections.entries() ?? []) {
		const earlier = new Set<string>();
		for (const part of parts) {
			const edited = part.sections[index]?.edited ?? [];
			const held = edited.flatMap(block => writeInShard(writer, block, part, earlier));
			for (const piece of held) earlier.add(spellingOf(piece));
		}
		writeKept(writer, section);
	}
	return preamble + writer.text;
}

/** `earlier` is what other sources have put in this place. Gives the instances of this shard. */
function writeInShard(writer: Writer, block: Edited, part: Part, earlier: Set<string>): Piece[] {
	const held = new Map(
		block.pieces.flatMap(piece => {
			const id = part.instances.get(piece)?.id;
			return id !== undefined && part.ids.has(id) ? [[piece, id]] : [];
		}),
	);
	writeBlock(writer, block, piece => {
		if (piece.role === 'shared') return undefined;
		if (!held.has(piece)) return piece.inOtherShards;
		// Two files may instantiate the same thing, but one file may not do so twice.
		return earlier.has(spellingOf(piece)) ? '' : undefined;
	});
	for (const id of held.values()) writer.add(`${instanceMarker(id)} // NOLINT`);
	return [...held.keys()];
}

const spellingOf = ({head}: Piece): string => head.replaceAll(' ', '');

/** `replace` gives what stands for a piece, or undefined where the piece stays. */
function writeBlock(
	writer: Writer,
	{fragments, pieces}: Edited,
	replace: (piece: Piece) => string | undefined,
): void {
	const [first] = fragments;
	if (!first) return;
	const replacements = pieces.map(piece => ({piece, replacement: replace(piece)}));
	if (pieces.length > 0 && replacements.every(({replacement}) => replacement === undefined)) {
		for (const fragment of fragments) writer.copy(fragment);
		return;
	}

	writer.add(linterRanges(first.lead));
	for (const {piece, replacement} of replacements) {
		if (replacement === undefined) writer.addAt(first, piece.text);
		// Its own line would make the shard depend on where another shard's code stands.
		else if (replacement !== '') writer.add(`${replacement} // NOLINT`);
	}
	for (const fragment of fragments) {
		if (fragment !== first) writer.add(linterRanges(fragment.lead));
		writer.add(lastingDirectives(fragment));
		writer.add(linterRanges(fragment.trail));
	}
}

/** Those that also affect what follows the definition that they lie in. */
function lastingDirectives(fragment: Fragment): string {
	const lasting = fragment.directives.filter(
		directive =>
			isConditional(directive) ||
			/^(?:define|undef)$/.test(directive.keyword) ||
			/^(?:\w+\s+(?:diagnostic|visibility)|push_macro|pop_macro|pack|nv_diag)/.test(directive.rest),
	);
	return lasting.map(directive => fragment.file.text(directive).replaceAll('\v', ' ')).join('\n');
}

/** A range in which clang-tidy is silent may begin or end beside code that has gone. */
const linterRanges = (comments: string): string =>
	Array.from(
		comments.matchAll(/NOLINT(?:BEGIN|END)(?:\([^)\n]*\))?/g),
		([note]) => `// ${note}`,
	).join('\n');

function writeKept(writer: Writer, {kept, isOnAnyLine}: Section): void {
	if (!isOnAnyLine) {
		writer.copy(kept);
		return;
	}
	writer.add(linterRanges(kept.lead));
	writer.add(
		isCode(kept) || kept.kind === 'directive' ? kept.text + kept.trail : linterRanges(kept.trail),
	);
}
