import type {BuildProgress} from '../../actions/build/progress.ts';
import type {Forecast, Job} from '../../plan/types.ts';
import type {BuildRecord} from '../../state/history.ts';
import {largest, minBy, range} from '../../support/collections.ts';
import type {Tone} from '../theme.ts';
import {assignSlots, type Interval, type Span} from './chart.ts';

/** One build: which slot compiles what and when, and the memory that takes. */
export type Timeline = {
	label: string;
	tone: Tone;
	slots: number;
	seconds: number;
	isMeasured: boolean;
	spans: Span[];
	memory: Array<Interval & {bytes: number}>;
	peakBytes: number;
	isMemoryMeasured?: boolean;
};

export const asOriginal = {label: 'original', tone: 'original'} as const;
export const asPlanned = {label: 'planned', tone: 'accent'} as const;

export const holdsInstances = ({kind}: {kind?: string}): boolean =>
	kind === 'shard' || kind === 'whole';

/** `seconds` is the whole forecast, with the time that ninja takes to load. */
export function forecastTimeline(
	{schedule, slots, peakBytes, wallSeconds}: Forecast,
	seconds: number,
	isMarked: (job: Job) => boolean,
): Omit<Timeline, 'label' | 'tone'> {
	const loading = Math.max(0, seconds - wallSeconds);
	const spans = schedule.map(({job, slot, start, end}) => ({
		slot,
		start: loading + start,
		seconds: end - start,
		bytes: job.bytes,
		look: isMarked(job) ? ('marked' as const) : ('rest' as const),
	}));
	return {slots, seconds, isMeasured: false, spans, memory: spans, peakBytes};
}

/** What is done and what runs, and after that the forecast for what waits. */
export function liveTimeline(progress: BuildProgress): Timeline {
	const {slots, elapsed, secondsLeft, done, running, waiting, memory} = progress;
	const freeAt = range(slots).map(slot => ({slot, time: elapsed}));
	const spans = done.map(
		({slot, start, seconds}): Span => ({slot, start, seconds, look: 'marked'}),
	);
	const forecast = (lane: {slot: number; time: number} | undefined, seconds: number): void => {
		if (!lane) return;
		spans.push({slot: lane.slot, start: lane.time, seconds, look: 'rest'});
		lane.time += seconds;
	};
	for (const {slot, start, elapsed: spent, predicted = 0} of running) {
		spans.push({slot, start, seconds: spent, look: 'running'});
		forecast(freeAt[slot], Math.max(0, predicted - spent));
	}
	for (const {seconds} of waiting)
		forecast(
			minBy(freeAt, lane => lane.time),
			seconds,
		);
	return {
		...asPlanned,
		...measuredMemory(memory),
		label: 'this build',
		slots,
		seconds: elapsed + secondsLeft,
		isMeasured: false,
		spans,
	};
}

export function recordTimeline({jobs, slots, wallSeconds, memory}: BuildRecord): Timeline {
	const spans = assignSlots(jobs).map(
		(job): Span => ({...job, look: holdsInstances(job) ? 'marked' : 'rest'}),
	);
	return {
		...measuredMemory(memory),
		label: 'this build',
		tone: 'good',
		slots: Math.max(slots, 1),
		seconds: wallSeconds,
		isMeasured: true,
		spans,
	};
}

const measuredMemory = (
	bySecond: number[],
): Pick<Timeline, 'memory' | 'peakBytes' | 'isMemoryMeasured'> => ({
	memory: bySecond.map((bytes, start) => ({start, seconds: 1, bytes})),
	isMemoryMeasured: true,
	peakBytes: largest(bySecond, bytes => bytes),
});

export function stretch(timeline: Timeline, seconds: number): Timeline {
	const factor = seconds / (timeline.seconds || 1);
	const scaled = <Item extends Interval>(item: Item): Item => ({
		...item,
		start: item.start * factor,
		seconds: item.seconds * factor,
	});
	return {
		...timeline,
		seconds,
		spans: timeline.spans.map(scaled),
		memory: timeline.memory.map(scaled),
	};
}
