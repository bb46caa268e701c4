export type Markers = {begin: number; splits: number[]; end: number};

/** The lines of the markers. As in the CMake helper that reads them, they are plain substrings. */
export function findMarkers(text: string): Markers | undefined {
	if (!text.includes('// split')) return undefined;
	const lines = {begin: [] as number[], split: [] as number[], end: [] as number[]};
	for (const [index, line] of text.split('\n').entries()) {
		const marker = (['begin', 'split', 'end'] as const).find(name => line.includes(`// ${name}`));
		if (marker) lines[marker].push(index + 1);
	}
	const [begin, ...otherBegins] = lines.begin;
	const [end, ...otherEnds] = lines.end;
	if (begin === undefined || end === undefined) return undefined;
	if (otherBegins.length > 0 || otherEnds.length > 0) return undefined;
	const areInside = lines.split.every(line => line > begin && line < end);
	return areInside ? {begin, splits: lines.split, end} : undefined;
}
