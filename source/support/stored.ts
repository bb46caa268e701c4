import {UserError} from './errors.ts';
import {readTextIfPresent, writeIfChanged} from './files.ts';

export const formatVersion = 1;

/** Reads JSON that shard-tui wrote. `fix` says what to do about a damaged file. */
export function readStored<Content>(file: string, fix: string): Content | undefined {
	const text = readTextIfPresent(file);
	if (text === undefined) return undefined;
	let parsed: {version?: unknown} | null;
	try {
		parsed = JSON.parse(text);
	} catch {
		parsed = null;
	}
	const {version, ...content} = parsed ?? {};
	if (version === formatVersion) return content as Content;
	if (typeof version === 'number' && version > formatVersion) {
		throw new UserError(`${file} has format version ${version}, from a newer shard-tui.`, 'Upgrade shard-tui.');
	}
	throw new UserError(`${file} is damaged.`, fix);
}

export const writeStored = (file: string, content: object, indent?: string): boolean =>
	writeIfChanged(file, `${JSON.stringify({version: formatVersion, ...content}, undefined, indent)}\n`);
