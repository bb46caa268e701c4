import {clamp, range} from '../../support/collections.ts';
import {formatSeconds} from '../../support/text.ts';

/** From the bottom of a stack to its top. */
const looks = ['marked', 'running', 'rest'] as const;
export type Look = (typeof looks)[number];

export type Interval = {start: number; seconds: number};

/** A compile in one job slot. */
export type Span = Interval & {slot: number; look: Look};

/** `seconds` of a build, drawn over `columns` cells. */
export type Scale = {seconds: number; columns: number};

export type Stroke = {text: string; look: Look};

export const glyphs = {marked: '█', running: '▓', rest: '▒'} satisfies Record<Look, string>;
const endGlyphs = {marked: '▊', running: '▓', rest: '░'} satisfies Record<Look, string>;
const idle: Stroke = {text: ' ', look: 'rest'};

/** Job slots against time: a line for each slot where they fit, and else how many are busy. */
export function drawSlots(spans: Span[], slots: number, rows: number, scale: Scale): Stroke[][] {
	const cells =
		slots <= rows ? drawLanes(spans, rows, scale) : drawStack(spans, slots, rows, scale);
	return cells.map(joinStrokes);
}

function drawLanes(spans: Span[], rows: number, {seconds, columns}: Scale): Stroke[][] {
	const lanes = range(rows).map(() => Array.from({length: columns}, () => idle));
	const columnAt = (time: number): number => Math.round((time / seconds) * columns);
	// The marked compiles are drawn last and at least one cell wide, so that they always show.
	for (const look of looks.toReversed()) {
		for (const span of spans.filter(each => each.look === look)) {
			const from = Math.min(columnAt(span.start), columns - 1);
			const to = Math.max(columnAt(span.start + span.seconds), from + Number(look !== 'rest'));
			const lane = lanes[span.slot];
			lane?.fill({text: glyphs[look], look}, from, to);
			if (to - from > 1) lane?.fill({text: endGlyphs[look], look}, to - 1, to);
		}
	}
	return lanes;
}

function drawStack(spans: Span[], slots: number, rows: number, scale: Scale): Stroke[][] {
	const heightsOf = (look: Look): number[] =>
		averageByColumn(spans, scale, span => (span.look === look ? rows / slots : 0));
	const [marked, running, rest] = [heightsOf('marked'), heightsOf('running'), heightsOf('rest')];
	const mostMarked = Math.max(...marked);
	return range(rows)
		.toReversed()
		.map(floor =>
			marked.map((markedTop, column) => {
				const runningTop = markedTop + (running[column] ?? 0);
				const fill = clamp(runningTop + (rest[column] ?? 0) - floor, 0, 1);
				const middle = floor + fill / 2;
				const showsFew = floor === 0 && markedTop > 0 && markedTop === mostMarked;
				if (markedTop > middle || showsFew) return stackCell('marked', fill);
				return stackCell(runningTop > middle ? 'running' : 'rest', fill);
			}),
		);
}

const stackCell = (look: Look, fill: number): Stroke => ({
	text: fill > 7 / 8 ? glyphs[look] : levelGlyph(fill),
	look,
});

/** A block as high as the share. Anything above nothing shows. */
const levelGlyph = (share: number): string =>
	' ▁▂▃▄▅▆▇█'.charAt(clamp(Math.ceil(share * 8 - 0.01), 0, 8));

/** Dots, so that a curve is not taken for job slots. */
export const drawCurve = (shares: number[]): string =>
	shares
		.map(share => ' ⣀⣤⣶⣿'.charAt(clamp(Math.ceil(share * 4 - 0.2), Number(share > 0), 4)))
		.join('')
		.trimEnd();

/** The total weight of the intervals that are open, averaged over each column's time. */
export function averageByColumn<Item extends Interval>(
	intervals: Item[],
	{seconds, columns}: Scale,
	weightOf: (interval: Item) => number,
): number[] {
	const totals = Array.from({length: columns}, () => 0);
	for (const interval of intervals) {
		const weight = weightOf(interval);
		if (weight === 0) continue;
		const from = (interval.start / seconds) * columns;
		const to = Math.min(columns, from + (interval.seconds / seconds) * columns);
		for (let column = Math.floor(from); column < to; column++) {
			const overlap = Math.min(to, column + 1) - Math.max(from, column);
			totals[column] = (totals[column] ?? 0) + weight * overlap;
		}
	}
	return totals;
}

function joinStrokes(cells: Stroke[]): Stroke[] {
	const strokes: Stroke[] = [];
	for (const {text, look} of cells) {
		const last = strokes.at(-1);
		if (last?.look === look) last.text += text;
		else strokes.push({text, look});
	}
	return strokes;
}

/** Ninja does not say which slot ran a compile, so each takes the first that is free. */
export function assignSlots<Item extends Interval>(
	intervals: Item[],
): Array<Item & {slot: number}> {
	// Starts and ends are seen by sampling, so neighbours in one slot may seem to overlap a little.
	const tolerance = 0.05;
	const freeAt: number[] = [];
	return intervals
		.toSorted((a, b) => a.start - b.start)
		.map(interval => {
			const free = freeAt.findIndex(time => time <= interval.start + tolerance);
			const slot = free < 0 ? freeAt.length : free;
			freeAt[slot] = interval.start + interval.seconds;
			return {...interval, slot};
		});
}

const tickSteps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600];
const tickColumns = 10;

export function drawAxis({seconds, columns}: Scale): string {
	const least = (seconds * tickColumns) / columns;
	const step = tickSteps.find(each => each >= least) ?? Math.ceil(least / 3600) * 3600;
	let axis = '0';
	for (let time = step; time < seconds; time += step) {
		const label = formatSeconds(time).replace(/\.0(?=s)|(?<=[hm])00[ms]$/, '');
		const next = axis.padEnd(Math.round((time / seconds) * columns)) + label;
		if (next.length <= columns) axis = next;
	}
	return axis;
}

/** A bar as long as the share of `width`, whose first `solidShare` is drawn solid. */
export function drawBar(share: number, width: number, solidShare = share): string {
	const cellsOf = (part: number): number => Math.round(clamp(part || 0, 0, 1) * width);
	const [cells, solid] = [cellsOf(share), cellsOf(Math.min(share, solidShare))];
	if (cells === 0) return share > 0 ? '▏' : '';
	return glyphs.marked.repeat(solid) + glyphs.rest.repeat(cells - solid);
}
