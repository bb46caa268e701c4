import type * as z from 'zod';
import {UserError} from '../support/errors.ts';
import {readTextIfPresent, writeIfChanged} from '../support/files.ts';

/** One kind of stored file. */
export type StoredFormat<Content> = {
	schema: z.ZodType<Content>;
	/** Each entry brings a file from one version to the next, starting at version 1. */
	migrations?: Array<(older: unknown) => unknown>;
};

const versionOf = ({migrations = []}: StoredFormat<unknown>): number => migrations.length + 1;

/** Reads JSON that shard-tui wrote. `fix` says what to do about a damaged file. */
export function readStored<Content>(
	file: string,
	format: StoredFormat<Content>,
	fix: string,
): Content | undefined {
	const text = readTextIfPresent(file);
	if (text === undefined) return undefined;
	try {
		const {version, ...content} = JSON.parse(text);
		if (!Number.isInteger(version) || version < 1) throw new RangeError('It has no version.');
		if (version > versionOf(format)) {
			throw new UserError(
				`${file} has format version ${version}, from a newer shard-tui.`,
				'Upgrade shard-tui.',
			);
		}
		let current: unknown = content;
		for (const migrate of format.migrations?.slice(version - 1) ?? []) current = migrate(current);
		return format.schema.parse(current);
	} catch (error) {
		throw error instanceof UserError ? error : new UserError(`${file} is damaged.`, fix);
	}
}

export function writeStored<Content extends object>(
	file: string,
	format: StoredFormat<Content>,
	content: NoInfer<Content>,
	indent?: string,
): boolean {
	return writeIfChanged(
		file,
		`${JSON.stringify({version: versionOf(format), ...content}, undefined, indent)}\n`,
	);
}
