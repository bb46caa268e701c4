export type Markers = {begin: number; splits: number[]; end: number};

/** The lines of Ginkgo's markers. As in its CMake helper they are plain substrings, and all three kinds must be there. */
export function findMarkers(text: string): Markers | undefined {
	if (!text.includes('// split')) return undefined;
	const lines: Record<string, number[]> = {begin: [], split: [], end: []};
	for (const [index, line] of text.split('\n').entries()) {
		const marker = ['begin', 'split', 'end'].find(name => line.includes(`// ${name}`));
		if (marker) lines[marker]!.push(index + 1);
	}
	const {begin: begins = [], split: splits = [], end: ends = []} = lines;
	const [begin, end] = [begins[0]!, ends[0]!];
	const isWellFormed =
		begins.length === 1 && ends.length === 1 && splits.every(line => line > begin && line < end);
	return isWellFormed ? {begin, splits, end} : undefined;
}
