import fs from 'node:fs';

/** A line of a ninja file. The end of a long list of inputs is given apart, to be read once. */
export type Line = {text: string; longList?: string};

type LongList = {text: string; bytes: number; opening: Buffer; ending: Buffer};

const smallRead = 2 ** 13;
const largeRead = 2 ** 20;
const longLine = 2 ** 15;
/** A line's own inputs come before those that it shares with others, and fit in this much. */
const ownPart = 2 ** 11;
const fingerprintBytes = 512;
const lineFeed = 0x0a;

/**
 * CMake repeats a target's generated files in every edge that waits for them, which can make
 * gigabytes. A list that opens as the last one did, and ends as it did after as many bytes, is
 * taken to be the same and is not read.
 */
export function readLines(file: string, onLine: (line: Line) => void): void {
	const descriptor = fs.openSync(file, 'r');
	let last: LongList | undefined;

	function read(position: number, length: number): Buffer {
		const buffer = Buffer.allocUnsafe(length);
		return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, length, position));
	}

	function giveWholeLines(bytes: Buffer): void {
		for (const text of bytes.toString().split('\n')) {
			const list = longListIn(text);
			last = list ?? last;
			onLine(list ? {text: text.slice(0, -list.text.length), longList: list.text} : {text});
		}
	}

	/** Returns how many bytes the line has, or 0 where its end is not the last list. */
	function giveRepeatingLine(head: Buffer, position: number): number {
		const start = last ? head.indexOf(last.opening) : -1;
		if (!last || start < 0) return 0;
		const length = start + last.bytes;
		const ending = read(position + length - fingerprintBytes, fingerprintBytes);
		if (!ending.equals(last.ending)) return 0;
		onLine({text: head.toString('utf8', 0, start), longList: last.text});
		return length;
	}

	try {
		for (let position = 0, size = smallRead; ;) {
			const chunk = read(position, size);
			if (chunk.length < size) return giveWholeLines(chunk);
			const whole = chunk.lastIndexOf(lineFeed) + 1;
			giveWholeLines(chunk.subarray(0, whole));
			const skipped = giveRepeatingLine(chunk.subarray(whole), position + whole);
			position += whole + skipped;
			if (skipped > 0) size = smallRead;
			else size = whole === 0 ? size * 2 : Math.min(size * 2, largeRead);
		}
	} finally {
		fs.closeSync(descriptor);
	}
}

function longListIn(line: string): LongList | undefined {
	if (line.length < longLine || !line.startsWith('build ')) return undefined;
	if (!/(?<!\$): \S+ /.test(line.slice(0, ownPart))) return undefined;
	const gap = /(?<!\$) /g;
	gap.lastIndex = ownPart;
	const text = line.slice(gap.exec(line)?.index ?? line.length);
	if (text.length < longLine / 2) return undefined;
	const bytes = Buffer.from(`${text}\n`);
	return {
		text,
		bytes: bytes.length,
		opening: bytes.subarray(0, fingerprintBytes),
		ending: bytes.subarray(-fingerprintBytes),
	};
}
