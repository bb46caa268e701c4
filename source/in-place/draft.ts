import fs from 'node:fs';
import {createTwoFilesPatch} from 'diff';
import {displayPath, isFile} from '../support/files.ts';

/**
 * A file's content with one character for each byte, so that what is not edited keeps its encoding
 * and line ends. Null where there is no file.
 */
export type Bytes = string | null;

export type FileEdit = {file: string; before: Bytes; after: Bytes};

export const readBytes = (file: string): Bytes =>
	isFile(file) ? fs.readFileSync(file, 'latin1') : null;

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

	bytes(file: string): Bytes {
		const edit = this.#edits.get(file);
		return edit ? edit.after : readBytes(file);
	}

	read(file: string): string {
		return this.bytes(file) ?? '';
	}

	write(file: string, after: Bytes): void {
		this.#edits.set(file, {file, before: readBytes(file), after});
	}
}

export const diffLines = (root: string, edits: FileEdit[]): string[] =>
	edits.flatMap(edit => diffOfFile(displayPath(root, edit.file), edit));

function diffOfFile(name: string, {before, after}: FileEdit): string[] {
	const patch = createTwoFilesPatch(
		before === null ? '/dev/null' : `a/${name}`,
		after === null ? '/dev/null' : `b/${name}`,
		asText(before),
		asText(after),
		undefined,
		undefined,
		{context: 2},
	);
	const [_separator, ...lines] = patch.trimEnd().split(/\r?\n/);
	return lines;
}

const asText = (bytes: Bytes): string => Buffer.from(bytes ?? '', 'latin1').toString();
