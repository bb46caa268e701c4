import type {BuildRecord, JobRecord} from '../state/history.ts';
import {largest, range} from '../support/collections.ts';
import {formatSeconds, plural, sparkline} from '../support/text.ts';
import {type Analysis, endOf} from './analysis.ts';

const slotsShown = 16;
const margin = '    ';

export function timeline({wallSeconds}: BuildRecord, analysis: Analysis, width: number): string[] {
	const {slots, criticalPath} = analysis;
	const cells = width - margin.length;
	const times = range(cells).map(cell => ((cell + 0.5) / cells) * wallSeconds);
	const critical = new Set(criticalPath);
	const drawn = slots
		.slice(0, slotsShown)
		.map((jobs, index) => `${String(index + 1).padStart(3)} ${drawSlot(jobs, times, critical)}`);
	const hidden = slots.length - drawn.length;
	const more = hidden > 0 ? [`${margin}and ${plural(hidden, 'more slot')}`] : [];
	return [...drawn, ...more, `${margin}0${formatSeconds(wallSeconds).padStart(cells - 1)}`];
}

function drawSlot(jobs: JobRecord[], times: number[], critical: Set<JobRecord>): string {
	const shown = times.map(time => jobs.find(job => job.start <= time && time < endOf(job)));
	const cells = shown.map((job, index) => {
		if (!job) return ' ';
		if (job !== shown[index - 1]) return '▕';
		return critical.has(job) ? '▓' : '░';
	});
	return cells.join('');
}

/** Each cell shows the highest of the seconds that it covers. */
export function memoryChart({memory}: BuildRecord, width: number): string[] {
	const cells = width - margin.length;
	const secondAt = (cell: number): number => Math.floor((cell * memory.length) / cells);
	const peaks = range(cells).map(cell => {
		const end = Math.max(secondAt(cell) + 1, secondAt(cell + 1));
		return largest(memory.slice(secondAt(cell), end), bytes => bytes);
	});
	return [margin + sparkline(peaks)];
}
