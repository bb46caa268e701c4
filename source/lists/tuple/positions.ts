import {identifiersIn, type Span} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Surroundings} from './aliases.ts';

const locators = ['source_location', '__builtin_LINE', '__builtin_FILE'];
const placeNames = ['__LINE__', '__FILE__', '__FILE_NAME__', 'assert', ...locators];

/** Whether code may read its own file or line, so that a copy of it needs a `#line`. */
export function readsItsPlace(code: string, {headers, macros}: Surroundings): boolean {
	const names = macros.namesBehind(code);
	if (placeNames.some(name => names.has(name))) return true;
	const called = findCalled(code);
	// What looks like a macro and has no definition in sight comes from the compiler's own headers.
	const isUnseenMacro = (name: string): boolean =>
		/^[A-Z][A-Z\d_]{2,}$/.test(name) && !macros.isDefinedInText(name);
	if (called.some(isUnseenMacro)) return true;
	// A default argument takes the place of its caller.
	const hasLocator = (word: string): boolean =>
		headers.tree.text(headers.source).includes(word) || headers.mentioning(word).length > 0;
	return (called.length > 0 || code.includes('{')) && locators.some(hasLocator);
}

const findCalled = (code: string): string[] =>
	Array.from(code.matchAll(/\b(\w+)\s*\(/g), ([, name = '']) => name);

/** Debug information records the line of all code. */
export const hasDebugLines = (code: string, {headers}: Surroundings): boolean =>
	/\)[^;(){}]*\{/.test(code) &&
	(headers.flags?.words.some(word =>
		/^-g(?:[1-3]|gdb\d?|dwarf.*|line.*)?$|^-G$|^-lineinfo$/.test(word),
	) ??
		false);

const unmovableNames = ['__COUNTER__', '__BASE_FILE__', '__INCLUDE_LEVEL__'];

/** Whether a header's text means something else once it is pasted into a shard. */
export function readsItsInclusion(file: CppFile, around: Surroundings): boolean {
	const names = around.macros.namesBehind(file.code);
	return unmovableNames.some(name => names.has(name));
}

type Division = {
	/** Code that a shard has once for each row. */
	repeated: Span[];
	/** Code that only the dispatcher has. */
	removed: Span[];
	kept: Span[];
};

/** The dispatcher has all of the file, so its counter is the original's. A shard's may not be. */
export function assertCounterKept(file: CppFile, division: Division, around: Surroundings): void {
	const counts = (span: Span): boolean =>
		around.macros.namesBehind(file.bare.slice(span.start, span.end)).has('__COUNTER__');
	const firstRemoved = division.removed.find(counts)?.start ?? Infinity;
	const changed =
		division.repeated.find(counts) ??
		division.kept.find(span => span.start > firstRemoved && counts(span));
	if (changed) throw file.notUnderstood(changed.start, '__COUNTER__ would differ in a shard');
}

/** A quick look, which spares nearly every source the checks above. */
export const mayName = (word: string, file: CppFile, {headers}: Surroundings): boolean =>
	file.code.includes(word) || headers.mentioning(word).length > 0;

export function assertPlaceKnown(file: CppFile): void {
	const renumbering = file.directives.find(({keyword}) => /^(?:line|\d+)$/.test(keyword));
	if (renumbering)
		throw file.notUnderstood(renumbering.start, 'the file sets its own line numbers');
	if (file.code.includes('__BASE_FILE__') && identifiersIn(file.code).has('__BASE_FILE__')) {
		const offset = file.code.indexOf('__BASE_FILE__');
		throw file.notUnderstood(offset, '__BASE_FILE__ would name a generated file');
	}
}
