import type {InPlacePreview} from '../actions/in-place.ts';
import type {Preview} from '../actions/replan.ts';
import type {Verified} from '../actions/verify.ts';
import {reviewLines, reviewSummary} from '../overlay/describe.ts';
import type {Review} from '../overlay/review.ts';
import {describeBound} from '../plan/explain.ts';
import type {Plan} from '../plan/planner.ts';
import {formatSeconds, plural} from '../support/text.ts';
import type {Cause} from '../workspace/account.ts';
import {planNotices} from '../workspace/notices.ts';
import type {Planning} from '../workspace/planning.ts';
import type {Page} from './state.ts';
import {describeChoices} from './text/choices.ts';
import {noticesOf} from './text/notices.ts';
import {blank, heading, type Paragraph, paragraphs} from './text/paragraphs.ts';
import type {Tone} from './theme.ts';

export const writePage = (
	planning: Planning,
	{plan, review}: {plan: Plan; review: Review},
): Page => ({
	title: 'Write into the build directory?',
	content: [
		heading(reviewSummary(review)),
		{text: 'The source tree is not touched, and R takes everything out again.'},
		...paragraphs(planNotices(planning, plan), 'warning'),
		blank,
		...paragraphs(reviewLines(review)),
	],
});

export const restorePage: Page = {
	title: 'Restore the original build?',
	content: paragraphs([
		'This takes the shards out of the build and undoes edits made in place.',
		'History and learned costs stay.',
	]),
};

const diffTones: Record<string, Tone> = {'+': 'good', '-': 'bad'};

export const inPlacePage = ({edits, notes, diff}: InPlacePreview): Page => ({
	title: `Edit ${plural(edits.length, 'file')} of the project? R undoes it`,
	content: [
		...paragraphs(notes, 'warning'),
		blank,
		...diff.map(text => ({text, tone: diffTones[text.charAt(0)] ?? 'subdued'})),
	],
});

export const verifiedPage = ({ok, lines}: Verified, original: boolean): Page => ({
	title: original ? 'Compared with the original build' : 'Checked against the lists',
	content: [
		ok ? {text: 'No problem found', tone: 'good'} : {text: 'Problems found', tone: 'bad'},
		blank,
		...paragraphs(lines),
	],
});

export function noticesPage(preview: Preview): Page {
	const {planning, plan} = preview;
	const choices = describeChoices(planning.choices);
	const notices = noticesOf(preview);
	const limit = `No plan is faster than ${formatSeconds(plan.bound.seconds)}`;
	return {
		title: 'About this plan',
		content: [
			heading('Your choices'),
			...paragraphs(choices.length > 0 ? choices : ['None: everything is automatic.']),
			blank,
			heading('The limit'),
			{text: `${limit}. That is set by ${describeBound(plan.bound)}.`},
			...(notices.length > 0 ? [blank, heading('Notices'), ...paragraphs(notices)] : []),
		],
	};
}

const filesShown = 10;

export const causesPage = (causes: Cause[]): Page => ({
	title: 'Neither split nor merged, dearest first',
	content: causes.flatMap(cause => [...describeCause(cause), blank]),
});

function describeCause({reason, hint, place, seconds, files}: Cause): Paragraph[] {
	const shown = files.slice(0, filesShown).map(({path, line, seconds: own}) => ({
		term: formatSeconds(own).padStart(7),
		text: line ? `${path}:${line}` : path,
		isPath: true,
	}));
	const more = files.length - shown.length;
	return [
		heading(`${plural(files.length, 'file')}, ${formatSeconds(seconds)} of CPU time: ${reason}`),
		...paragraphs(place ? [`The cause is at ${place}`] : []),
		...paragraphs(hint ? [hint] : [], 'good'),
		...shown,
		...paragraphs(more > 0 ? [`…and ${plural(more, 'more file')}`] : [], 'subdued'),
	];
}
