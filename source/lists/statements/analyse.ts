import type {Flags} from '../../model/compile.ts';
import {countUpTo, range} from '../../support/collections.ts';
import {compact, identifiersIn} from '../scanner/code.ts';
import {splitDeclarations} from './declarations.ts';
import {type Document, type Fragment, hasInclude, isCode} from './document.ts';
import {type Block, hasRole, type Layout, type Piece, Refusal} from './layout.ts';
import {oneLine, type Placed, roleOf} from './roles.ts';
import {shapeOf} from './shapes.ts';
import {findSurroundings, type Surroundings} from './surroundings.ts';

export type Expanded = {
	text: string;
	usesCounter: boolean;
	/** Macros that name themselves. They would be expanded again if this text were compiled. */
	unsettled: string[];
};

/** What one pass of the compiler sees, by the index of each fragment that no `#if` removes. */
export type Pass = Map<number, Expanded>;

export type Subject = Document & {
	flags: Flags | undefined;
	/** Where the project splits the file itself, the fragments that it does not repeat. */
	marked: {first: number; last: number} | undefined;
};

/** Decides what each generated file keeps of each declaration. */
export function findLayout(subject: Subject, passes: Pass[]): Layout {
	const seen = passes.map(pass => ({pass, shapes: shapesIn(pass)}));
	const allShapes = seen.flatMap(({shapes}) => shapes);
	const surroundings = findSurroundings(allShapes, subject.fragments, subject.flags);
	const views = seen.map(({pass, shapes}) => {
		const blocks = blocksOf(shapes, subject, surroundings, pass);
		return {pass, blocks: new Map(blocks.map(block => [block.first, block]))};
	});
	const blocks = agreedBlocks(views);
	const closers = [...(passes[0] ?? [])]
		.filter(([index]) => passes.every(pass => /^[\s}]+$/.test(pass.get(index)?.text ?? '')))
		.map(([index]) => index);
	const isShareable =
		blocks.every(block => isOnlyRemoved(block, subject.fragments)) &&
		allShapes.every(shape => canBeShared(shape, subject.fragments));
	return {blocks, closers, isShareable};
}

export function shapesIn(pass: Pass): Placed[] {
	const indexes = [...pass.keys()];
	const starts: number[] = [];
	let text = '';
	for (const expanded of pass.values()) {
		starts.push(text.length);
		text += `${expanded.text}\n`;
	}
	const fragmentAt = (offset: number): number => indexes[countUpTo(starts, offset) - 1] ?? 0;
	return splitDeclarations(text).map(declaration => ({
		...shapeOf(declaration),
		first: fragmentAt(declaration.start),
		last: fragmentAt(declaration.start + declaration.text.trimEnd().length - 1),
	}));
}

function blocksOf(
	shapes: Placed[],
	subject: Subject,
	surroundings: Surroundings,
	pass: Pass,
): Block[] {
	return joinByFragment(shapes).flatMap(({first, last, members}) => {
		const {marked} = subject;
		if (marked && (first < marked.first || last > marked.last)) return [];
		const kept = members.filter(({kind}) => kind !== 'filler');
		const pieces = kept.map(shape => pieceOf(shape, surroundings));
		if (marked) assertStaysInSection(kept, pieces);
		const isShared = pieces.length > 0 && pieces.every(({role}) => role === 'shared');
		if (isShared) return [];
		const block = {first, last, pieces: withoutNeedlessText(pieces)};
		assertCanBeEdited(block, subject.fragments, pass);
		return [block];
	});
}

type Run = {first: number; last: number; members: Placed[]};

/** Declarations that have a fragment in common can only be written out together. */
function joinByFragment(shapes: Placed[]): Run[] {
	const runs: Run[] = [];
	for (const shape of shapes) {
		const run = runs.at(-1);
		if (run && shape.first <= run.last) {
			run.last = shape.last;
			run.members.push(shape);
		} else {
			runs.push({first: shape.first, last: shape.last, members: [shape]});
		}
	}
	return runs;
}

function pieceOf(shape: Placed, surroundings: Surroundings): Piece {
	const role = roleOf(shape, surroundings);
	const text = oneLine(shape.text);
	if (role.role !== 'instance') return {...role, text, head: '', name: '', templateArguments: ''};
	const {name, templateArguments} = shape;
	return {...role, text, head: `${compact(shape.head)};`, name, templateArguments};
}

/** Bodies are long, and may well differ between the host and a device. */
function withoutNeedlessText(pieces: Piece[]): Piece[] {
	const isSplit = pieces.length > 1 && hasRole({pieces}, 'instance');
	return pieces.map(piece => (isSplit || piece.role === 'shared' ? piece : {...piece, text: ''}));
}

/** The project shows such a declaration to its own section only, and shards mix the sections. */
function assertStaysInSection(shapes: Placed[], pieces: Piece[]): void {
	const declaration = shapes.find(
		({kind, bare}, index) =>
			pieces[index]?.role === 'shared' &&
			kind !== 'prototype' &&
			/\w/.test(bare) &&
			!/^(?:namespace\b|static_assert\b|extern\s*" *"\s*\{)/.test(bare),
	);
	if (!declaration) return;
	const reason = 'a declaration between the markers would be seen by the other sections';
	throw new Refusal(declaration.first, reason, 'Move it above the begin marker.');
}

function assertCanBeEdited({first, last, pieces}: Block, fragments: Fragment[], pass: Pass): void {
	const expansions = range(last - first + 1).flatMap(offset => pass.get(first + offset) ?? []);
	if (expansions.some(({usesCounter}) => usesCounter)) {
		const reason = 'this uses __COUNTER__, which would count differently in a shard';
		throw new Refusal(first, reason, 'Use __LINE__ or a macro argument in its place.');
	}
	if (fragments.slice(first, last + 1).some(hasInclude)) {
		throw new Refusal(
			first,
			'an #include lies inside this definition',
			'Move the definition to a file of its own.',
		);
	}
	const unsettled = expansions.flatMap(expanded => expanded.unsettled);
	if (unsettled.length === 0) return;
	const written = pieces.map(piece => `${piece.text} ${piece.inOtherShards} ${piece.inStandIn}`);
	const names = identifiersIn(written.join(' '));
	const macro = unsettled.find(name => names.has(name));
	if (macro === undefined) return;
	throw new Refusal(first, `the macro ${macro} names itself, and would be expanded twice`);
}

/** A definition may be missing from some passes. An instance must be the same in all. */
function agreedBlocks(views: Array<{pass: Pass; blocks: Map<number, Block>}>): Block[] {
	const all = new Map(views.flatMap(({blocks}) => [...blocks]));
	for (const block of all.values()) {
		const {first, last} = block;
		const isAgreed = views.every(({pass, blocks}) => {
			if (blocks.has(first)) return JSON.stringify(blocks.get(first)) === JSON.stringify(block);
			const isSeen = range(last - first + 1).some(offset => pass.has(first + offset));
			return !isSeen && !hasRole(block, 'instance');
		});
		if (isAgreed) continue;
		const reason = 'this differs between the host and device passes';
		throw new Refusal(first, reason, 'Make the condition the same in every pass.');
	}
	return [...all.values()].sort((a, b) => a.first - b.first);
}

function isOnlyRemoved({first, last, pieces}: Block, fragments: Fragment[]): boolean {
	const own = fragments.slice(first, last + 1);
	return (
		own.every(fragment => isCode(fragment) && fragment.directives.length === 0) &&
		pieces.every(({role, inOtherShards}) => role === 'instance' && inOtherShards === '')
	);
}

/** Anything with a body or a value may hold state, or name its own file. */
function canBeShared(shape: Placed, fragments: Fragment[]): boolean {
	if (shape.kind === 'filler' || shape.kind === 'instantiation') return !shape.isInUnnamedNamespace;
	if (!/\w/.test(shape.bare) || shape.bare.endsWith('{')) return true;
	if (!/^(?:using|typedef|namespace|extern\s+template)\b/.test(shape.bare)) return false;
	const fragment = fragments[shape.first];
	return fragment !== undefined && compact(fragment.file.text(fragment)) === compact(shape.text);
}
