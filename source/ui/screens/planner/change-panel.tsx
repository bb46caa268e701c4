import {type ReactElement, useMemo} from 'react';
import type {Preview} from '../../../actions/replan.ts';
import {sum} from '../../../support/collections.ts';
import {formatSeconds, plural} from '../../../support/text.ts';
import {choicesOf} from '../../../workspace/load.ts';
import {Line} from '../../components/line.tsx';
import {Panel, useBorderRows} from '../../components/panel.tsx';
import {useSession} from '../../session.ts';
import type {Outcome} from '../../state.ts';
import {describeChoices} from '../../text/choices.ts';
import {noticesOf} from '../../text/notices.ts';
import {summarize} from '../../text/outcome.ts';

/** What you change: your choices, what the next build does with them, and what you must know. */
export function ChangePanel({height}: {readonly height: number}): ReactElement {
	const {preview, selection, outcome} = useSession().state;
	const {planning} = preview;
	const notices = useMemo(() => noticesOf(preview), [preview]);
	const choices = [
		...describeChoices(choicesOf(planning.project, selection.options.overrides ?? {})),
		...(selection.rebalance ? ['planned afresh'] : []),
	];
	const lines = height - useBorderRows();
	const [notice] = notices;
	return (
		<Panel
			height={height}
			title="What you change"
			summary={choices.join(' · ') || 'all automatic'}
			summaryTone={choices.length > 0 ? 'accent' : 'subdued'}
			aside={notices.length > 0 ? `! ${plural(notices.length, 'notice')}` : undefined}
		>
			<Line>{describeNextBuild(preview)}</Line>
			{lines > 1 && (
				<Line tone={notice ? 'warning' : 'subdued'}>{notice ?? describeCalm(outcome)}</Line>
			)}
		</Panel>
	);
}

const describeCalm = (outcome: Outcome | undefined): string =>
	outcome
		? `Last time: ${summarize(outcome).text}. r shows the report.`
		: 'Shards go into the build directory. Your source tree is not touched.';

function describeNextBuild({planning, plan, outlook}: Preview): string {
	if (!planning.project.build) return 'There is no build directory, so this is only a preview.';
	const files = sum(plan.layout.keys(), family => family.whole.length);
	const {recompiles} = outlook.price;
	const shards = plural(plan.shards.length, 'shard');
	const swap = files > 0 ? `${shards} for ${plural(files, 'file')}` : 'No file is replaced';
	if (outlook.commandSeconds <= planning.costs.startupSeconds)
		return `${swap}. Every object exists.`;
	const price = recompiles > 0 ? ` (${plural(recompiles, 'recompile')})` : '';
	return `${swap}. b builds in ~${formatSeconds(outlook.commandSeconds)}${price}.`;
}
