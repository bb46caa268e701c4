import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type {Location} from '../project/locate.ts';
import {statePaths} from '../state/paths.ts';
import {readStored, writeStored} from '../state/stored.ts';
import {UserError} from '../support/errors.ts';
import {
	digest,
	displayPath,
	isFile,
	isInside,
	namesIn,
	realPath,
	removeTemporaries,
	statOf,
	writeIfChanged,
} from '../support/files.ts';
import {type Bytes, Draft, type FileEdit, readBytes} from './draft.ts';

const journalEntry = z.object({
	path: z.string(),
	original: z.string().nullable(),
	mode: z.number().optional(),
	/** A hash of each version that we wrote, in case the last write was cut off. */
	ours: z.array(z.string()),
});

type JournalEntry = z.infer<typeof journalEntry>;

const journalFormat = {schema: z.object({files: z.array(journalEntry)})};

/** Records how to undo the edits, and then makes them. The caller holds the lock. */
export function applyEditsInPlace(location: Location, edits: FileEdit[]): void {
	const {root, build} = location;
	const {inBuild, inTree} = journalFiles(location);
	const journal = build ? inBuild : inTree;
	const entries = new Map(readJournal(journal).map(entry => [entry.path, entry]));
	for (const edit of edits) {
		assertCanApply(root, edit);
		const name = displayPath(root, edit.file);
		entries.set(name, recordEdit(name, edit, entries.get(name)));
	}
	writeStored(journal, journalFormat, {files: [...entries.values()]});
	for (const {file, after} of edits) writeBytes(file, after);
}

/** Undoes every in-place edit, or none. Returns the files that it changed. */
export function undoInPlace(location: Location): string[] {
	const journals = Object.values(journalFiles(location)).filter(isFile);
	const undone = new Draft();
	const modes = new Map<string, number | undefined>();
	for (const journal of journals) {
		for (const entry of readJournal(journal)) {
			const file = path.resolve(location.root, entry.path);
			assertInside(location.root, file);
			assertStillOurs(file, undone.bytes(file), entry, journal);
			undone.write(file, entry.original);
			modes.set(file, entry.mode);
		}
	}

	const {edits} = undone;
	for (const {file, before, after} of edits) {
		writeBytes(file, after);
		const mode = modes.get(file);
		if (before === null && mode) fs.chmodSync(file, mode);
	}
	for (const file of modes.keys()) removeTemporaries(realPath(file));
	for (const journal of journals) removeJournal(journal);
	return edits.map(({file}) => file);
}

/** A project that has no build directory keeps the journal in its own tree. */
const journalFiles = ({root, buildPath}: Location) => ({
	inBuild: path.join(statePaths(buildPath).directory, 'in-place.json'),
	inTree: path.join(root, '.shard-tui/in-place.json'),
});

function readJournal(file: string): JournalEntry[] {
	const fix = 'Undo the in-place edits with your version control, then delete it.';
	return readStored(file, journalFormat, fix)?.files ?? [];
}

function removeJournal(journal: string): void {
	fs.rmSync(journal);
	const directory = path.dirname(journal);
	if (namesIn(directory).length === 0) fs.rmdirSync(directory);
}

const hashOf = (bytes: Bytes): string => (bytes === null ? '' : digest(bytes, 40));

/** Once the user has edited our version, theirs is the one to come back to. */
function recordEdit(name: string, edit: FileEdit, earlier: JournalEntry | undefined): JournalEntry {
	const {file, before, after} = edit;
	if (earlier?.ours.includes(hashOf(before)))
		return {...earlier, ours: [...earlier.ours, hashOf(after)]};
	return {path: name, original: before, mode: statOf(file)?.mode, ours: [hashOf(after)]};
}

function writeBytes(file: string, bytes: Bytes): void {
	if (bytes === null) fs.rmSync(file, {force: true});
	else writeIfChanged(realPath(file), Buffer.from(bytes, 'latin1'));
}

function assertCanApply(root: string, {file, before}: FileEdit): void {
	assertInside(root, file);
	if (readBytes(file) !== before)
		throw new UserError(`${file} has changed since the diff was made.`, 'Run the command again.');
}

function assertInside(root: string, file: string): void {
	const real = isFile(file)
		? realPath(file)
		: path.join(realPath(path.dirname(file)), path.basename(file));
	if (!isInside(root, real))
		throw new UserError(`${file} lies outside ${root}.`, 'Edit that file by hand.');
}

function assertStillOurs(file: string, bytes: Bytes, entry: JournalEntry, journal: string): void {
	if (bytes === entry.original || entry.ours.includes(hashOf(bytes))) return;
	throw new UserError(
		`${file} has been edited since shard-tui changed it, so nothing was undone.`,
		`Undo your edit, or keep the files as they are by deleting ${journal}`,
	);
}
