import {type Run, readRuns} from './runs.ts';

/** `screen` is as tmux captures it, with its styles. */
export type Frame = {screen: string; seconds: number};

const [cellWidth, cellHeight, margin] = [8.4, 18, 14];
const [background, foreground] = ['#14161b', '#dcdfe4'];
const font = 'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="14"';

/** An SVG that shows the frames in turn. A line that several of them share is drawn once. */
export function drawAnimation(frames: Frame[], size: {width: number; height: number}): string {
	const ids = new Map<string, string>();
	const placeLine = (runs: Run[], row: number): string => {
		const drawing = runs.map(drawRun).join('');
		if (drawing === '') return '';
		if (!ids.has(drawing)) ids.set(drawing, `l${ids.size}`);
		return `<use href="#${ids.get(drawing)}" y="${margin + row * cellHeight}"/>`;
	};
	const groups = frames.map(({screen}, index) => {
		const lines = readRuns(screen).map(placeLine).join('');
		const animation = frames.length > 1 ? animate(frames, index) : '';
		return `<g visibility="${index === 0 ? 'visible' : 'hidden'}">${animation}${lines}</g>`;
	});
	const definitions = Array.from(ids, ([drawing, id]) => `<g id="${id}">${drawing}</g>`);
	const [width, height] = [
		size.width * cellWidth + 2 * margin,
		size.height * cellHeight + 2 * margin,
	];
	return [
		`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" viewBox="0 0 ${width} ${height}" ${font}>`,
		`<rect width="${width}" height="${height}" rx="8" fill="${background}"/>`,
		'<defs>',
		...definitions,
		'</defs>',
		...groups,
		'</svg>\n',
	].join('\n');
}

function animate(frames: Frame[], index: number): string {
	const secondsBefore = (end: number): number =>
		frames.slice(0, end).reduce((total, {seconds}) => total + seconds, 0);
	const total = secondsBefore(frames.length);
	const times = [0, index, index + 1].map(end => (secondsBefore(end) / total).toFixed(4));
	const timing = `keyTimes="${times.join(';')}" calcMode="discrete" dur="${total.toFixed(1)}s"`;
	return `<animate attributeName="visibility" values="hidden;visible;hidden" ${timing} repeatCount="indefinite"/>`;
}

/** Blocks and straight lines are drawn as shapes, since fonts leave gaps between them. */
const pieces = /([▁-▏░-▓─│⣀-⣿])\1*|[^ ▁-▏░-▓─│⣀-⣿]+(?: [^ ▁-▏░-▓─│⣀-⣿]+)*/g;

function drawRun({text, column, style}: Run): string {
	const color = style.color ?? foreground;
	const highlight = style.isInverse ? rectangle(column, text.length, {}, `fill="${color}"`) : '';
	const shapes = Array.from(text.matchAll(pieces), ({0: piece, 1: block, index}) =>
		block ? drawBlocks(block, column + index, piece.length) : drawWords(piece, column + index),
	).join('');
	if (shapes === '') return highlight;
	const weight = `${style.isBold ? ' font-weight="bold"' : ''}${style.isDim ? ' opacity=".6"' : ''}`;
	return `${highlight}<g fill="${style.isInverse ? background : color}"${weight}>${shapes}</g>`;
}

/** Viewers differ in how they treat runs of spaces, so each run of words is placed by itself. */
function drawWords(words: string, column: number): string {
	const escaped = words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
	const place = `x="${xOf(column)}" y="14" textLength="${(words.length * cellWidth).toFixed(1)}"`;
	return `<text ${place}>${escaped}</text>`;
}

const shades: Record<string, number> = {'░': 0.2, '▒': 0.45, '▓': 0.75};

function drawBlocks(block: string, column: number, count: number): string {
	if (block === '─') return rectangle(column, count, {top: 8.5, height: 1});
	if (block === '│') return rectangle(column + 0.44, 0.12, {});
	const dotRows = ' ⣀⣤⣶⣿'.indexOf(block);
	if (dotRows > 0)
		return rectangle(column, count, {top: 17 - 4 * dotRows, height: 4 * dotRows}, 'opacity=".5"');
	// A hairline at the top keeps one row of blocks from the next.
	const whole = {top: 1, height: cellHeight - 1};
	if (block in shades) return rectangle(column, count, whole, `opacity="${shades[block]}"`);
	const eighthsWide = ' ▏▎▍▌▋▊▉'.indexOf(block);
	if (eighthsWide > 0)
		return Array.from({length: count}, (_, cell) =>
			rectangle(column + cell, eighthsWide / 8, whole),
		).join('');
	const height = (' ▁▂▃▄▅▆▇█'.indexOf(block) / 8) * whole.height;
	return rectangle(column, count, {top: cellHeight - height, height});
}

function rectangle(
	column: number,
	cells: number,
	{top = 0, height = cellHeight},
	extra = '',
): string {
	const across = `x="${xOf(column)}" width="${(cells * cellWidth + 0.5).toFixed(1)}"`;
	return `<rect ${across} y="${top.toFixed(1)}" height="${height.toFixed(1)}" ${extra}/>`;
}

const xOf = (column: number): string => (margin + column * cellWidth).toFixed(1);
