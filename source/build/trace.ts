import fs from 'node:fs';
import {JSONParser} from '@streamparser/json';
import {tagInName} from '../lists/symbols.ts';
import type {Trace, TraceTotals} from '../model/measurement.ts';
import {descending} from '../support/collections.ts';

type Event = {
	name?: unknown;
	ph?: unknown;
	ts?: unknown;
	dur?: unknown;
	args?: {detail?: unknown} | null;
};

const instantiations = new Set([
	'InstantiateClass',
	'InstantiateFunction',
	'Instantiating Template Function',
	'Instantiating Template Class',
]);
const maximumTemplates = 20_000;
const maximumOpenEvents = 1_000_000;

/** `a::B<int>::f<2>` gives `a::B::f`. */
export function readableName(detail: string): string {
	let [name, depth] = ['', 0];
	for (const [piece] of detail
		.replace(/ \[.*/s, '')
		.matchAll(/operator(?:<<|>>|<=|>=|->|<|>)|[<>]|[^<>o]+|o/g)) {
		if (piece === '<') depth++;
		else if (piece === '>') depth--;
		else if (depth === 0) name += piece;
	}
	return name.slice(0, 200);
}

/** Streams a clang or nvcc time trace, keeping only totals. Throws where the file is not whole JSON. */
export async function readTrace(file: string): Promise<Trace> {
	const trace: Trace = {frontEndSeconds: 0, backEndSeconds: 0, templates: {}, tagged: new Map()};
	const templates = new Map<string, number>();
	// Events are written as they end, so an event's children are those before it that start inside it.
	const ended: Array<{start: number; seconds: number}> = [];
	const parser = new JSONParser({paths: ['$.traceEvents.*'], keepStack: false});
	parser.onValue = ({value}) => {
		const {name, ph, ts: start, dur, args} = (value ?? {}) as Event;
		if (
			ph !== 'X' ||
			typeof name !== 'string' ||
			typeof start !== 'number' ||
			typeof dur !== 'number'
		)
			return;
		const seconds = dur / 1e6;
		if (name === 'Frontend') trace.frontEndSeconds += seconds;
		else if (name === 'Backend') trace.backEndSeconds += seconds;
		if (!instantiations.has(name) || typeof args?.detail !== 'string') return;
		let own = seconds;
		while ((ended.at(-1)?.start ?? -Infinity) >= start) own -= ended.pop()!.seconds;
		if (ended.length < maximumOpenEvents) ended.push({start, seconds});
		const tag = tagInName(args.detail);
		if (tag !== undefined) trace.tagged.set(tag, Math.max(trace.tagged.get(tag) ?? 0, seconds));
		const template = readableName(args.detail);
		if (templates.has(template) || templates.size < maximumTemplates)
			templates.set(template, (templates.get(template) ?? 0) + Math.max(0, own));
	};
	for await (const chunk of fs.createReadStream(file, {highWaterMark: 2 ** 20}))
		parser.write(chunk as Buffer);
	if (!parser.isEnded) throw new Error(`${file} ends early`);
	return {...trace, templates: Object.fromEntries(templates)};
}

const templatesKept = 100;

export function totalTraces(traces: Trace[], unreadable: number): TraceTotals {
	const totals = {frontEndSeconds: 0, backEndSeconds: 0, unreadable};
	const templates = new Map<string, number>();
	for (const trace of traces) {
		totals.frontEndSeconds += trace.frontEndSeconds;
		totals.backEndSeconds += trace.backEndSeconds;
		for (const [name, seconds] of Object.entries(trace.templates))
			templates.set(name, (templates.get(name) ?? 0) + seconds);
	}
	return {
		...totals,
		templates: Object.fromEntries(
			descending(templates, ([, seconds]) => seconds).slice(0, templatesKept),
		),
	};
}
