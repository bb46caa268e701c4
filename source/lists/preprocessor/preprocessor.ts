import {availableParallelism} from 'node:os';
import pMap from 'p-map';
import type * as z from 'zod';
import type {Progress} from '../../model/progress.ts';
import {descending, largest, unique} from '../../support/collections.ts';
import {interrupted, UserError} from '../../support/errors.ts';
import {digest, statOf, versionOf} from '../../support/files.ts';
import {catchingInterrupts} from '../../support/interrupts.ts';
import {type Observation, observationsOf} from '../../support/observations.ts';
import {type Entry, entryFile, readEntry, writeEntry} from './cache.ts';
import {type Failure, type Input, preprocess} from './run.ts';

export type Question<Answer> = Input & {
	/** One answer is kept for each name. Change the name when `summarize` changes its meaning. */
	name: string;
	/** The files that wait for the answer. */
	sources: string[];
	/** The answer only confirms what the scanner found, so a preview need not wait for it. */
	isCheck?: boolean;
	schema: z.ZodType<Answer>;
	/** Makes something small, which JSON can hold, of each pass's `-E -dD` output. */
	summarize(outputs: string[]): Answer;
};

export type Reply<Answer> = {answer: Answer} | {failure: Failure};

export type RunOptions = Progress & {
	/** How many preprocessors may run at once. By default, one for each core. */
	jobs?: number;
	/** For a preview, from which nothing is written. */
	skipsChecks?: boolean;
	/** The dearest files are expanded first. */
	costOf?: (source: string) => number;
	/** The files that are not expanded, and stay pending. */
	postponed?: ReadonlySet<string>;
};

/** One answer can raise the next question, and an edit during a run makes its answer void. */
const maximumRounds = 6;

/** Runs the preprocessor and reads again, until a reading has no open question. */
export async function readUntilAnswered<Reading extends {preprocessor: Preprocessor}>(
	first: Reading,
	readAgain: (last: Reading) => Reading,
	options: RunOptions,
): Promise<Reading> {
	let reading = first;
	for (let round = 1; reading.preprocessor.hasWork(options); round++) {
		if (round > maximumRounds) {
			const fix = 'Run the command again once they are saved.';
			throw new UserError('The sources keep changing while they are read.', fix);
		}
		await reading.preprocessor.run(options);
		if (options.signal?.aborted) throw interrupted();
		reading = readAgain(reading);
	}
	return reading;
}

/**
 * Readers are synchronous, so they only ask. What no earlier run has answered waits for `run`,
 * after which the files are read again. Like a source tree, one of these serves one reading.
 */
export class Preprocessor {
	readonly #cacheDirectory: string | undefined;
	readonly #entries: Map<string, Entry>;
	readonly #waiting = new Map<string, Question<unknown>>();
	readonly #expandable = new Set<string>();
	readonly #used: Entry[] = [];
	readonly #versions = new Map<string, string>();

	constructor(cacheDirectory?: string, earlier?: Preprocessor) {
		this.#cacheDirectory = cacheDirectory;
		this.#entries = new Map(earlier ? earlier.#entries : []);
	}

	/** The files whose instances are not known yet. */
	get pending(): string[] {
		return unique(this.#questions({skipsChecks: true}).flatMap(({sources}) => sources));
	}

	/** The files whose instances only an answer can tell, whether or not it is known. */
	get expandable(): string[] {
		return [...this.#expandable];
	}

	/** The files on which the answers given so far depend. */
	get dependencies(): string[] {
		return unique(this.#used.flatMap(entry => entry.dependencies.split('\n').filter(Boolean)));
	}

	/** The kept answers that were looked for, and the files by which they were judged. */
	get observations(): Observation[] {
		return observationsOf('version', this.#versions);
	}

	/** Whether an answer was a failure that another run need not meet. */
	get hasTransientFailure(): boolean {
		return !this.#used.every(willLast);
	}

	hasWork(options: RunOptions): boolean {
		return this.#questions(options).length > 0;
	}

	/** Undefined until `run` has answered the question. */
	ask<Answer>(question: Question<Answer>): Reply<Answer> | undefined {
		if (!question.isCheck) for (const source of question.sources) this.#expandable.add(source);
		const entry = this.#currentEntry(question);
		const reply = entry && replyIn(entry, question.schema);
		if (reply) this.#used.push(entry);
		else this.#waiting.set(question.name, question);
		return reply;
	}

	/** Answers the waiting questions. After an interrupt, those that were answered are kept. */
	async run(options: RunOptions): Promise<void> {
		const {signal, onStep, jobs = availableParallelism(), costOf = () => 0} = options;
		const questions = descending(this.#questions(options), ({sources}) => largest(sources, costOf));
		let done = 0;
		const report = (): void => onStep?.(`Expanding macros ${done}/${questions.length}`);
		const answer = async (question: Question<unknown>): Promise<void> => {
			if (signal?.aborted) return;
			await this.#answer(question, signal);
			done++;
			if (!signal?.aborted) report();
		};
		report();
		await catchingInterrupts(() => pMap(questions, answer, {concurrency: jobs}));
	}

	#questions({skipsChecks, postponed}: RunOptions): Array<Question<unknown>> {
		return [...this.#waiting.values()].filter(({isCheck, sources}) =>
			isCheck ? !skipsChecks : sources.some(source => !postponed?.has(source)),
		);
	}

	#currentEntry(question: Question<unknown>): Entry | undefined {
		const key = keyOf(question);
		const versionNow = (file: string): string =>
			this.#versions.getOrInsertComputed(file, () => versionOf(file));
		const isCurrent = (entry: Entry | undefined): boolean =>
			entry?.key === key && entry.versions === versionsOf(entry.dependencies, versionNow);

		if (this.#cacheDirectory) versionNow(entryFile(this.#cacheDirectory, question.name));
		const remembered = this.#entries.get(question.name);
		if (isCurrent(remembered)) return remembered;
		const stored = this.#cacheDirectory && readEntry(this.#cacheDirectory, question.name);
		return stored && isCurrent(stored) ? stored : undefined;
	}

	async #answer(question: Question<unknown>, signal: AbortSignal | undefined): Promise<void> {
		const startedAt = Date.now();
		const result = await preprocess(question, signal);
		if (signal?.aborted) return;
		const dependencies = result.dependencies.join('\n');
		const versions = versionsOf(dependencies, versionOf);
		if (result.dependencies.some(file => hasChangedSince(startedAt, file))) return;

		const outcome =
			'failure' in result
				? {failure: result.failure}
				: {answer: question.summarize(result.outputs)};
		const entry: Entry = {key: keyOf(question), dependencies, versions, ...outcome};
		this.#entries.set(question.name, entry);
		if (willLast(entry) && this.#cacheDirectory)
			writeEntry(this.#cacheDirectory, question.name, entry);
	}
}

/** A failure other than a missing file may come from this run's environment. */
const willLast = ({failure}: Entry): boolean => !failure || failure.missing !== undefined;

function replyIn<Answer>(entry: Entry, schema: z.ZodType<Answer>): Reply<Answer> | undefined {
	if (entry.failure) return {failure: entry.failure};
	const parsed = schema.safeParse(entry.answer);
	return parsed.success ? {answer: parsed.data} : undefined;
}

const keyOf = ({text, flags, extension}: Input): string =>
	digest([flags.directory, ...flags.words, extension, text].join('\0'), 20);

const versionsOf = (dependencies: string, version: (file: string) => string): string =>
	digest(dependencies.split('\n').map(version).join(), 20);

/** A time in the future is a wrong clock, and no edit. */
function hasChangedSince(time: number, file: string): boolean {
	const changedAt = Math.floor(statOf(file)?.mtimeMs ?? 0);
	return changedAt > time && changedAt <= Date.now();
}
