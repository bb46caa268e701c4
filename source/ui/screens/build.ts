import {failureHeading, resultLines} from '../../actions/build/describe.ts';
import type {BuildProgress} from '../../actions/build/run.ts';
import {succeeded} from '../../actions/build/run.ts';
import {cached, descending} from '../../support/collections.ts';
import {formatBytes, formatSeconds} from '../../support/text.ts';
import {describeAction} from '../../workspace/advice.ts';
import {page, reportPage, wrapped} from '../pages.ts';
import type {Lines, State} from '../state.ts';
import {accent, bad, bar, fit, good, strong, subdued, warning} from '../theme.ts';

export function progressLines(progress: BuildProgress | undefined, width: number): string[] {
	if (!progress) return [];
	const {finished, total, elapsed, secondsLeft, bytes, running} = progress;
	const counts =
		total > 0 ? `${finished}/${total} done` : running.length > 0 ? 'started' : 'ninja is loading';
	const nameWidth = Math.min(70, width - 42);
	const jobs = descending(running, job => job.elapsed).map(
		({name, elapsed: spent, predicted, bytes: peak}) => {
			const times = `${formatSeconds(spent).padStart(6)} of ${(predicted ? formatSeconds(predicted) : '?').padEnd(6)}`;
			return `${fit(name, nameWidth, 'start')} ${bar(predicted ? spent / predicted : 0, width - nameWidth - 26)} ${spent > 1.2 * (predicted ?? Infinity) ? warning(times) : times}${formatBytes(peak).padStart(8)}`;
		},
	);
	return [
		bar(elapsed / (elapsed + secondsLeft), width),
		`${counts}   ${formatSeconds(elapsed)} so far, about ${strong(formatSeconds(secondsLeft))} left   memory ${formatBytes(bytes)}`,
		'',
		subdued('Running, elapsed against predicted'),
		...jobs,
	];
}

const outcomePages = new WeakMap<NonNullable<State['outcome']>, Lines>();

/** After a failure, the compiler's message; else the advice and the report. */
export function outcomeLines({outcome, planning}: State, width: number): string[] {
	if (!outcome) return [];
	const {result, advice, check} = outcome;
	return cached(outcomePages, outcome, () =>
		page(columns => {
			const [headline = '', ...verdicts] = wrapped(resultLines(result, check), columns);
			const failures = result.failures.flatMap(failure => [
				'',
				...wrapped(failureHeading(planning!.project.root, failure), columns).map(strong),
				...wrapped([failure.message], columns),
			]);
			const actions =
				advice?.actions.map(
					(action, index) =>
						`${accent(String(index + 1))} ${fit(describeAction(action), columns - 2)}`,
				) ?? [];
			const guidance = [...actions, ...wrapped(advice?.notes ?? [], columns).map(subdued)];
			return [
				(succeeded(result) && check?.passed !== false ? good : bad)(strong(headline)),
				...verdicts,
				...failures,
				...(guidance.length > 0 ? ['', strong('What next'), ...guidance] : []),
				...(failures.length > 0 ? [] : reportPage(result.record, undefined)(columns).slice(1)),
			];
		}),
	)(width);
}

export function watchLines(state: State, width: number): string[] {
	const {watch, progress, step} = state;
	const {outlook, isAutomatic} = watch!;
	const heading = step
		? 'Rebuilding'
		: {current: 'Watching', pending: 'Ready to build', held: 'Waiting'}[
				outlook?.state ?? 'current'
			];
	const news = wrapped(
		outlook?.lines.map(line => fit(line, 3 * width, 'middle').trimEnd()) ?? [],
		width,
	);
	return [
		`${strong(heading)}  ${subdued(isAutomatic ? 'each edit builds at once' : 'b builds an edit; a builds each at once')}`,
		...(outlook?.state === 'held' ? news.map(warning) : news),
		'',
		...(step ? progressLines(progress, width) : outcomeLines(state, width)),
	];
}
