import fs from 'node:fs';
import path from 'node:path';
import {createTwoFilesPatch} from 'diff';
import * as z from 'zod';
import type {Location} from '../project/locate.ts';
import {exclusively} from '../state/lock.ts';
import {statePaths} from '../state/paths.ts';
import {readStored, writeStored} from '../state/stored.ts';
import {UserError} from '../support/errors.ts';
import {
	digest,
	displayPath,
	isFile,
	isInside,
	realPath,
	removeTemporaries,
	writeIfChanged,
} from '../support/files.ts';

const journalFormat = {schema: z.custom<Journal>()};

/** One character a byte, so that whatever is not edited keeps its encoding and line ends. Null where there is no file. */
export type Bytes = string | null;

export type FileEdit = {file: string; before: Bytes; after: Bytes};

export const readBytes = (file: string): Bytes =>
	isFile(file) ? fs.readFileSync(file, 'latin1') : null;

function writeBytes(file: string, bytes: Bytes): void {
	if (bytes === null) fs.rmSync(file, {force: true});
	else writeIfChanged(realPath(file), Buffer.from(bytes, 'latin1'));
}

/** Collects changes to the user's files without making them. */
export class Draft {
	readonly #edits = new Map<string, FileEdit>();

	/** New files first and deletions last, so that the project builds at every step. */
	get edits(): FileEdit[] {
		const rank = ({before, after}: FileEdit): number =>
			Number(after === null) - Number(before === null);
		return [...this.#edits.values()]
			.filter(({before, after}) => before !== after)
			.sort((a, b) => rank(a) - rank(b));
	}

	read(file: string): string {
		return (this.#edits.has(file) ? this.#edits.get(file)!.after : readBytes(file)) ?? '';
	}

	write(file: string, after: Bytes): void {
		this.#edits.set(file, {file, before: readBytes(file), after});
	}
}

export function diffLines(root: string, edits: FileEdit[]): string[] {
	return edits.flatMap(({file, before, after}) => {
		const [from, to] = [before, after].map(bytes => Buffer.from(bytes ?? '', 'latin1').toString());
		const name = (side: string, bytes: Bytes): string =>
			bytes === null ? '/dev/null' : `${side}/${displayPath(root, file)}`;
		return createTwoFilesPatch(
			name('a', before),
			name('b', after),
			from!,
			to!,
			undefined,
			undefined,
			{context: 2},
		)
			.trimEnd()
			.split(/\r?\n/)
			.slice(1);
	});
}

/** `ours` holds a hash of each version that we wrote, in case the last write was cut off. */
type Journal = {files: Array<{path: string; original: Bytes; mode?: number; ours: string[]}>};

const hashOf = (bytes: Bytes): string => (bytes === null ? '' : digest(bytes, 40));

/** A project that has no build directory keeps the journal in its own tree. */
const journalFiles = ({root, buildPath}: Location): string[] =>
	[statePaths(buildPath).directory, path.join(root, '.shard-tui')].map(directory =>
		path.join(directory, 'in-place.json'),
	);

function readJournal(file: string): Journal['files'] {
	const fix = 'Undo the in-place edits with your version control, then delete it.';
	const {files} = readStored(file, journalFormat, fix) ?? {files: []};
	const isSound =
		Array.isArray(files) &&
		files.every(
			entry =>
				typeof entry?.path === 'string' &&
				Array.isArray(entry.ours) &&
				(entry.original === null || typeof entry.original === 'string'),
		);
	if (!isSound) throw new UserError(`${file} is damaged.`, fix);
	return files;
}

function assertInside(root: string, file: string): void {
	const real = isFile(file)
		? realPath(file)
		: path.join(realPath(path.dirname(file)), path.basename(file));
	if (!isInside(root, real))
		throw new UserError(`${file} lies outside ${root}.`, 'Edit that file by hand.');
}

export const applyInPlace = (location: Location, edits: FileEdit[]): Promise<void> =>
	exclusively(location.build ?? location.root, async () => journalAndWrite(location, edits));

function journalAndWrite(location: Location, edits: FileEdit[]): void {
	const {root, build} = location;
	const journal = journalFiles(location)[build ? 0 : 1]!;
	const entries = new Map(readJournal(journal).map(entry => [entry.path, entry]));
	for (const {file, before, after} of edits) {
		assertInside(root, file);
		if (readBytes(file) !== before)
			throw new UserError(`${file} has changed since the diff was made.`, 'Run the command again.');
		const name = displayPath(root, file);
		const earlier = entries.get(name);
		// Once the user has edited our version, theirs is the one to come back to.
		const entry = earlier?.ours.includes(hashOf(before))
			? earlier
			: {
					path: name,
					original: before,
					mode: fs.statSync(file, {throwIfNoEntry: false})?.mode,
					ours: [],
				};
		entries.set(name, {...entry, ours: [...entry.ours, hashOf(after)]});
	}
	writeStored(journal, journalFormat, {files: [...entries.values()]});
	for (const {file, after} of edits) writeBytes(file, after);
}

/** Undoes every in-place edit, or none. Returns the files that it changed. */
export function undoInPlace(location: Location): string[] {
	const {root} = location;
	const journals = journalFiles(location).filter(isFile);
	const undone = new Draft();
	const modes = new Map<string, number | undefined>();
	for (const journal of journals) {
		for (const {path: name, original, mode, ours} of readJournal(journal)) {
			const file = path.resolve(root, name);
			assertInside(root, file);
			const current = modes.has(file) ? undone.read(file) : readBytes(file);
			if (current !== original && !ours.includes(hashOf(current))) {
				throw new UserError(
					`${file} has been edited since shard-tui changed it, so nothing was undone.`,
					`Undo your edit, or keep the files as they are by deleting ${journal}`,
				);
			}
			undone.write(file, original);
			modes.set(file, mode);
		}
	}
	const {edits} = undone;
	for (const {file, before, after} of edits) {
		writeBytes(file, after);
		if (before === null && modes.get(file)) fs.chmodSync(file, modes.get(file)!);
	}
	for (const file of modes.keys()) removeTemporaries(realPath(file));
	for (const journal of journals) {
		fs.rmSync(journal);
		if (fs.readdirSync(path.dirname(journal)).length === 0) fs.rmdirSync(path.dirname(journal));
	}
	return edits.map(({file}) => file);
}
