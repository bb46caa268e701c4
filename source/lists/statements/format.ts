import path from 'node:path';
import {unique} from '../../support/collections.ts';
import {Headers} from '../headers.ts';
import {assertMovable} from '../relocate.ts';
import {NotUnderstood} from '../scanner/code.ts';
import {isConditional} from '../scanner/cpp-file.ts';
import {MissingInclude} from '../skipped.ts';
import type {FileFormat, ReadContext, Source} from '../types.ts';
import {findLayout, type Subject} from './analyse.ts';
import {bareOf, type Fragment, lineOf, readDocument, refuseAt} from './document.ts';
import {findCandidates, guessPass, isSpecialisation, isWrittenOut} from './first-look.ts';
import {namesMacro} from './hints.ts';
import {type Layout, type Verdict, verdictOf, verdictSchema} from './layout.ts';
import {findMarkers, type Markers} from './markers.ts';
import {readPass, renderProbe} from './probe.ts';
import {toSource} from './source.ts';

/** Files with explicit instantiations or specialisations, written out or made by macros. */
export const statementsFormat: FileFormat = {
	name: 'statements',
	standIn: 'remainder',
	canDropInstances: false,
	hasEvenCosts: false,
	inPlace: 'markers',
	matches: file => !file.endsWith('.in'),
	yieldsToLeftovers: text =>
		!hasSignOfList(text) && (text.match(specialisations)?.length ?? 0) <= functionsOfOneInstance,
	pieceName: (file, text) => (findMarkers(text) ? path.basename(file) : undefined),
	read,
};

// A search skips ahead quickly only to a fixed word, so the start of the line is checked after it.
const signsOfList = [
	/template(?<=^[ \t]*template)\s+\w/m,
	/instantiate\w{0,80}\s*\(|INSTANTIATE(?!\w{0,80}TEST)/,
	/\.inst[">]/,
	/^(?!\w*TEST)[A-Z][A-Z\d_]{3,}\s*[(;]/m,
];
const hasSignOfList = (text: string): boolean => signsOfList.some(sign => sign.test(text));
const specialisations = /template(?<=^[ \t]*template)\s*<\s*>/gm;
/** A generator often specialises a kernel's launcher together with a name or a size. */
const functionsOfOneInstance = 3;

function read(file: string, context: ReadContext): Source | undefined {
	const markers = markersInForce(file, context);
	const text = context.tree.text(file);
	// A file without one is owed no reason where scanning fails.
	const hasSign = (): boolean =>
		markers !== undefined || hasSignOfList(text) || text.search(specialisations) >= 0;
	if (!context.flags && !hasSign()) return undefined;
	let subject: Subject;
	try {
		subject = readSubject(file, markers, context);
	} catch (error) {
		if (error instanceof NotUnderstood && !hasSign()) return undefined;
		throw error;
	}

	const candidates = findCandidates(subject, context);
	if (candidates.size === 0) return undefined;
	assertCanBeCopied(subject);
	const layout = layoutOf(subject, candidates, context);
	const {root} = context.tree;
	return layout && toSource({format: statementsFormat, root, document: subject, layout, markers});
}

/** Comments are markers only where the project compiles numbered pieces in the file's place. */
function markersInForce(file: string, {tree, compiledFiles}: ReadContext): Markers | undefined {
	const isSplit = compiledFiles.every(piece => piece !== file && /\.\d+\.[a-z.]+$/.test(piece));
	return isSplit ? findMarkers(tree.text(file)) : undefined;
}

function readSubject(file: string, markers: Markers | undefined, context: ReadContext): Subject {
	const document = readDocument(file, context, markers === undefined);
	const {fragments} = document;
	const marked = markers && {
		first: fragments.findIndex(fragment => lineOf(fragment) > markers.begin),
		last: fragments.findLastIndex(fragment => lineOf(fragment) < markers.end),
	};
	return {...document, flags: context.flags, marked};
}

function assertCanBeCopied(subject: Subject): void {
	const {fragments, marked} = subject;
	for (const file of unique(fragments.map(fragment => fragment.file))) assertMovable(file);
	for (const [index, {kind, directives}] of fragments.entries()) {
		const isMarked = marked !== undefined && index >= marked.first && index <= marked.last;
		for (const directive of directives) {
			const {keyword, rest} = directive;
			if (/^(?:line|\d+)$/.test(keyword)) {
				throw refuseAt(subject, index, 'it sets its own line numbers', 'Remove the #line.');
			}
			if (isConditional(directive) && rest.includes('__COUNTER__')) {
				throw refuseAt(subject, index, 'a condition uses __COUNTER__');
			}
			if (isMarked && kind === 'directive' && !isConditional(directive)) {
				const reason = `a #${keyword} between the markers would reach the other sections`;
				throw refuseAt(subject, index, reason, 'Move it above the begin marker.');
			}
		}
	}
}

/** The scanner's own where that is certain, or until the preprocessor has run. */
function layoutOf(
	subject: Subject,
	candidates: Set<Fragment>,
	context: ReadContext,
): Layout | undefined {
	const guess = (): Verdict =>
		verdictOf(() => findLayout(subject, [guessPass(subject, candidates, context)]));
	const isLoneSpecialisation = candidates.size === 1 && [...candidates].every(isSpecialisation);
	// A lone specialisation is in the only shard, so what its macros hold changes nothing.
	const isCertain =
		isWrittenOut(subject, () => guessPass(subject, candidates, context)) &&
		(isLoneSpecialisation || !mayHideMacros(subject, candidates, context));
	if (isCertain) return accept(guess(), subject);
	if (isLoneSpecialisation) return undefined;

	const verdict = expand(subject, context);
	if (verdict) return accept(verdict, subject);
	const guessed = guess();
	return 'layout' in guessed ? guessed.layout : undefined;
}

function mayHideMacros({file}: Subject, candidates: Set<Fragment>, context: ReadContext): boolean {
	const code = Array.from(candidates, bareOf).join('\n');
	return context.flags !== undefined && namesMacro(code, new Headers(file.path, context));
}

/** Raise it when the same expansion would give another layout, so that no cached one is used. */
const layoutVersion = 4;

function expand(subject: Subject, context: ReadContext): Verdict | undefined {
	const {flags, file, fragments, marked} = subject;
	if (!flags) return undefined;
	const reply = context.preprocessor.ask({
		name: `statements ${layoutVersion} ${marked ? 'marked' : 'whole'} ${file.path}`,
		sources: [file.path],
		text: renderProbe(fragments),
		flags,
		extension: path.extname(context.compiledFiles[0] ?? file.path),
		schema: verdictSchema,
		summarize: outputs => verdictOf(() => findLayout(subject, outputs.map(readPass))),
	});
	if (!reply || 'answer' in reply) return reply?.answer;
	const {message, missing} = reply.failure;
	if (missing !== undefined) throw new MissingInclude(file.path, 1, missing);
	throw new NotUnderstood(file.path, 1, `the preprocessor fails on it: ${message}`);
}

function accept(verdict: Verdict, subject: Subject): Layout {
	if ('layout' in verdict) return verdict.layout;
	const {fragment, reason, fix} = verdict.refusal;
	throw refuseAt(subject, fragment, reason, fix);
}
