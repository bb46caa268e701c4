import {failureHeading, surpriseLines, verdictLines} from '../../actions/build/describe.ts';
import {succeeded} from '../../actions/build/run.ts';
import {placeOf} from '../../lists/describe.ts';
import {headline, leanLines, nestedLines, plainSecondsOf} from '../../profile/summary.ts';
import type {BuildRecord} from '../../state/history.ts';
import {formatSeconds} from '../../support/text.ts';
import {describeAction} from '../../workspace/advice.ts';
import type {Outcome} from '../state.ts';
import type {Tone} from '../theme.ts';
import {compareTimes} from './gain.ts';
import {blank, type Paragraph, paragraphs} from './paragraphs.ts';

export function summarize({result, check}: Outcome): {text: string; tone: Tone} {
	const {status, wallSeconds, jobs} = result.record;
	if (status === 'interrupted') return {text: 'The build was stopped', tone: 'warning'};
	if (status === 'failed') return {text: 'The build failed', tone: 'bad'};
	if (!succeeded(result) || check?.passed === false) return {text: 'A check failed', tone: 'bad'};
	if (jobs.length === 0) return {text: 'Everything was up to date', tone: 'good'};
	const built = `Built in ${formatSeconds(wallSeconds)}`;
	const plainSeconds = plainSecondsOf(result.record);
	if (plainSeconds === undefined) return {text: built, tone: 'good'};
	const {text, tone} = compareTimes(plainSeconds, wallSeconds);
	return {text: `${built}, ${text}`, tone};
}

/** What was saved and what was checked; after a failure, the compiler's message. */
export function describeOutcome(root: string, outcome: Outcome): Paragraph[] {
	const {record, failures} = outcome.result;
	const messages = failures.flatMap(failure => [
		blank,
		...paragraphs(failureHeading(root, failure), 'bad'),
		{text: failure.message},
	]);
	const fallbacks = (outcome.fallbacks ?? []).map(
		entry => `${placeOf(root, entry)}: ${entry.reason}`,
	);
	return [
		...under('Build', [{text: headline(record)}]),
		...under('Saved', describeSaving(record)),
		...under('Checked', describeChecks(outcome)),
		...under('Left whole', paragraphs(fallbacks, 'warning')),
		...messages,
	];
}

/** The best next step comes first. */
export function describeNextSteps({result, advice}: Outcome): Paragraph[] {
	if (!succeeded(result)) return [];
	const actions = (advice?.actions ?? []).map(
		(action, index): Paragraph => ({
			text: `${index + 1} ${describeAction(action)}`,
			tone: index === 0 ? 'strong' : 'subdued',
		}),
	);
	const watch = {text: 'W watches your edits, and rebuilds only the rows that change.'};
	const notes = [
		...surpriseLines(result.record),
		...nestedLines(result.record),
		...(advice?.notes ?? []),
	];
	return [
		...under('Next', actions.length > 0 ? actions : [watch]),
		...under('Notes', paragraphs(notes, 'subdued')),
	];
}

const under = (term: string, entries: Paragraph[]): Paragraph[] =>
	entries.map((entry, index) => ({...entry, term: index === 0 ? term : ''}));

function describeSaving(record: BuildRecord): Paragraph[] {
	const plainSeconds = plainSecondsOf(record);
	if (plainSeconds === undefined || record.jobs.length === 0) return [];
	const saved = plainSeconds - record.wallSeconds;
	const original = `plain ninja would have taken ~${formatSeconds(plainSeconds)} (estimated)`;
	const {tone} = compareTimes(plainSeconds, record.wallSeconds);
	const amount = tone === 'good' ? `~${formatSeconds(saved)}` : 'Nothing';
	return [{text: `${amount}: ${original}`, tone}, ...paragraphs(leanLines(record))];
}

function describeChecks({result: {verdict}, check}: Outcome): Paragraph[] {
	const checks = verdict
		? paragraphs(verdictLines(verdict), verdict.problems.length === 0 ? 'good' : 'bad')
		: [];
	if (!check) return checks;
	if (check.passed) return [...checks, {text: `Passed: ${check.command}`, tone: 'good'}];
	return [...checks, {text: `Failed: ${check.command}`, tone: 'bad'}, {text: check.output}];
}
