import {Headers} from '../headers.ts';
import {guardEvaluator} from '../macros.ts';
import {isConditional} from '../scanner/cpp-file.ts';
import type {ReadContext} from '../types.ts';
import {type Pass, type Subject, shapesIn} from './analyse.ts';
import {bareOf, type Fragment, isCode} from './document.ts';
import {instanceMacroTest} from './hints.ts';
import type {Placed} from './roles.ts';

/* What can be told of a source without running the preprocessor. */

/** The fragments that may hold an instance, whatever `#if` surrounds them. */
export function findCandidates(subject: Subject, context: ReadContext): Set<Fragment> {
	const {file, fragments, marked} = subject;
	const mayInstantiate = instanceMacroTest(new Headers(file.path, context));
	const movable = marked ? fragments.slice(marked.first, marked.last + 1) : fragments;
	return new Set(
		movable.filter(fragment => {
			const bare = bareOf(fragment);
			if (fragment.kind === 'macro') return marked !== undefined || mayInstantiate(bare);
			return /^(?:\w+\s+)?template\s+[\w:]/.test(bare)
				? !bare.startsWith('extern')
				: isSpecialisation(fragment);
		}),
	);
}

/** Of a function, and with a body that must exist once. */
export function isSpecialisation(fragment: Fragment): boolean {
	const bare = bareOf(fragment);
	if (!/^template\s*<\s*>/.test(bare) || !bare.includes('{')) return false;
	const beforeParameters = bare.slice(0, bare.search(/[({]/) + 1);
	return (
		beforeParameters.endsWith('(') &&
		!/\b(?:struct|class|inline|constexpr)\b/.test(beforeParameters)
	);
}

/** Guesses the conditions, and counts a macro that may hold instances as one. */
export function guessPass(subject: Subject, candidates: Set<Fragment>, context: ReadContext): Pass {
	const holds = guardEvaluator(subject.file.path, context);
	const isActive = ({file, start}: Fragment): boolean => holds(file.guardsAt(start));
	// Where no instance seems active, a condition is most likely beyond the scanner.
	const trustsGuards = !context.flags || [...candidates].some(isActive);
	const pass: Pass = new Map();
	for (const [index, fragment] of subject.fragments.entries()) {
		if (!isCode(fragment) || (trustsGuards && !isActive(fragment))) continue;
		const text = guessText(fragment, candidates.has(fragment));
		pass.set(index, {text, usesCounter: false, unsettled: []});
	}
	return pass;
}

function guessText(fragment: Fragment, isCandidate: boolean): string {
	const code = fragment.file.text(fragment).replaceAll('\\\n', '').replaceAll('\v', ' ');
	if (fragment.kind !== 'macro') return code;
	return isCandidate ? `template ${code.replace(/;$/, '')};` : '';
}

/** Whether all that decides the layout is written out, so that the guess is the truth. */
export function isWrittenOut({fragments}: Subject, guess: () => Pass): boolean {
	return fragments.every(isPlainFragment) && shapesIn(guess()).every(isPlainShape);
}

function isPlainFragment({kind, directives}: Fragment): boolean {
	if (kind === 'macro') return false;
	return directives.every(directive => !isConditional(directive) && directive.keyword !== 'define');
}

/** A word in capitals, or one word too many, may be a macro that exports or inlines. */
function isPlainShape(shape: Placed): boolean {
	const {kind, isSpecialisation: isSpecialised, outlined, head, bare} = shape;
	if (kind === 'filler' || kind === 'other') return !/\b__(?:LINE|FILE)__\b/.test(bare);
	if (kind !== 'instantiation' && !(kind === 'function' && isSpecialised)) return false;
	const outside = outlined.slice(0, head.length);
	return (
		!/\b[A-Z][A-Z\d]*_[A-Z\d_]*\b|\b[A-Z]{4,}\b|\b(?:class|struct)\s+\w+\s+\w/.test(outside) &&
		!/\b[A-Z][A-Z\d_]+\s*\(/.test(head) &&
		head.includes('<')
	);
}
