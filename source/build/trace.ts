import fs from 'node:fs';
import {JSONParser} from '@streamparser/json';
import {tagInName} from '../lists/symbols.ts';
import type {Trace, TraceTotals} from '../model/measurement.ts';
import {descending, sum} from '../support/collections.ts';

type Span = {start: number; seconds: number};
type Event = Span & {name: string; detail: unknown};

const instantiations = new Set([
	'InstantiateClass',
	'InstantiateFunction',
	'Instantiating Template Function',
	'Instantiating Template Class',
]);
const maximumTemplates = 20_000;
const maximumSpans = 1_000_000;
const longestName = 200;
const templatesKept = 100;

/** Streams a clang or nvcc time trace, keeping only totals. Throws where it is not whole JSON. */
export async function readTrace(file: string): Promise<Trace> {
	const tally = new Tally();
	const parser = new JSONParser({paths: ['$.traceEvents.*'], keepStack: false});
	parser.onValue = ({value}) => {
		const event = asEvent(value);
		if (event) tally.add(event);
	};
	for await (const chunk of fs.createReadStream(file, {highWaterMark: 2 ** 20}))
		parser.write(chunk);
	if (!parser.isEnded) throw new Error(`${file} ends early`);
	return tally.trace;
}

/** A schema would take longer than the parse, for millions of events. */
function asEvent(value: unknown): Event | undefined {
	const {name, ph, ts, dur, args} = (value ?? {}) as Record<string, unknown>;
	if (ph !== 'X' || typeof name !== 'string' || !isTime(ts) || !isTime(dur)) return undefined;
	const {detail} = (args ?? {}) as Record<string, unknown>;
	return {name, start: ts, seconds: dur / 1e6, detail};
}

const isTime = (value: unknown): value is number =>
	typeof value === 'number' && value >= 0 && value < Number.MAX_SAFE_INTEGER;

/** Events are written as they end, so one's children are those before it that start inside it. */
class Nesting {
	readonly #outermost: Span[] = [];

	/** Returns the part of the span that no earlier one covers. */
	add({start, seconds}: Span): number {
		const firstChild = this.#outermost.findLastIndex(span => span.start < start) + 1;
		const covered = sum(this.#outermost.splice(firstChild), child => child.seconds);
		if (this.#outermost.length < maximumSpans) this.#outermost.push({start, seconds});
		return Math.max(0, seconds - covered);
	}
}

class Tally {
	#frontEndSeconds = 0;
	#backEndSeconds = 0;
	readonly #all = new Nesting();
	readonly #templates = new Map<string, {self: number; inclusive: number; nesting: Nesting}>();
	readonly #tagged = new Map<number, number>();

	add(event: Event): void {
		const {name, seconds, detail} = event;
		if (name === 'Frontend') this.#frontEndSeconds += seconds;
		else if (name === 'Backend') this.#backEndSeconds += seconds;
		if (!instantiations.has(name) || typeof detail !== 'string') return;
		const tag = tagInName(detail);
		if (tag !== undefined) this.#tagged.set(tag, Math.max(this.#tagged.get(tag) ?? 0, seconds));
		const self = this.#all.add(event);
		const template = readableName(detail);
		if (!this.#templates.has(template) && this.#templates.size >= maximumTemplates) return;
		const times = this.#templates.getOrInsertComputed(template, () => ({
			self: 0,
			inclusive: 0,
			nesting: new Nesting(),
		}));
		times.self += self;
		// A template that instantiates itself counts once.
		times.inclusive += times.nesting.add(event);
	}

	get trace(): Trace {
		const templates = [...this.#templates];
		return {
			frontEndSeconds: this.#frontEndSeconds,
			backEndSeconds: this.#backEndSeconds,
			templates: Object.fromEntries(templates.map(([name, {self}]) => [name, self])),
			inclusive: Object.fromEntries(templates.map(([name, {inclusive}]) => [name, inclusive])),
			tagged: this.#tagged,
		};
	}
}

/** `a::B<int>::f<2>` gives `a::B::f`. */
export function readableName(detail: string): string {
	const pieces = detail
		.replace(/ \[.*/s, '')
		.match(/operator(?:<<|>>|<=|>=|->|<|>)|[<>]|[^<>o]+|o/g);
	let name = '';
	let depth = 0;
	for (const piece of pieces ?? []) {
		if (piece === '<') depth++;
		else if (piece === '>') depth--;
		else if (depth === 0) name += piece;
	}
	return name.slice(0, longestName);
}

export function totalTraces(
	traces: Array<Omit<TraceTotals, 'unreadable'>>,
	unreadable: number,
): TraceTotals {
	const self = addUp(traces.map(trace => trace.templates));
	const inclusive = addUp(traces.map(trace => trace.inclusive ?? {}));
	const dearest = descending(self, ([, seconds]) => seconds).slice(0, templatesKept);
	return {
		frontEndSeconds: sum(traces, trace => trace.frontEndSeconds),
		backEndSeconds: sum(traces, trace => trace.backEndSeconds),
		unreadable,
		templates: Object.fromEntries(dearest),
		inclusive: Object.fromEntries(dearest.map(([name, own]) => [name, inclusive.get(name) ?? own])),
	};
}

function addUp(tables: Array<Record<string, number>>): Map<string, number> {
	const totals = new Map<string, number>();
	for (const table of tables) {
		for (const [name, seconds] of Object.entries(table))
			totals.set(name, (totals.get(name) ?? 0) + seconds);
	}
	return totals;
}
