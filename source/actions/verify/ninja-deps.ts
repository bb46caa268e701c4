import fs from 'node:fs';
import path from 'node:path';
import {recordOffsets} from '../../objects/elf.ts';
import {UserError} from '../../support/errors.ts';
import {isFile} from '../../support/files.ts';

const signature = '# ninjadeps\n';
const version = 4;
const isListOfInputs = 2 ** 31;

/**
 * The headers and other files that each output was made from, as ninja recorded them in
 * .ninja_deps.
 */
export function readNinjaDeps(buildPath: string): (output: string) => string[] {
	const file = path.join(buildPath, '.ninja_deps');
	const bytes = isFile(file) ? fs.readFileSync(file) : Buffer.alloc(0);
	const start = signature.length + 4;
	if (bytes.length >= start && bytes.readUInt32LE(signature.length) !== version)
		throw new UserError(`${file} is of an unknown version.`, 'Build with ninja 1.10 to 1.13.');

	// A record is a path, which gets the next number, or an output's number and time and its inputs'
	// numbers.
	const paths: string[] = [];
	const lists = new Map<string | undefined, Buffer>();
	for (let position = start; position + 4 <= bytes.length;) {
		const header = bytes.readUInt32LE(position);
		const size = header % isListOfInputs;
		const record = bytes.subarray(position + 4, position + 4 + size);
		if (size < 4 || record.length < size) break;
		if (header >= isListOfInputs) lists.set(paths[record.readUInt32LE(0)], record.subarray(12));
		else paths.push(record.toString('utf8', 0, size - 4).replace(/\0+$/, ''));
		position += 4 + size;
	}

	return output => {
		const list = lists.get(output);
		return list ? recordOffsets(list, 4).flatMap(at => paths[list.readUInt32LE(at)] ?? []) : [];
	};
}
