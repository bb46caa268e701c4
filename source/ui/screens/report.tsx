import {type ReactElement, useMemo} from 'react';
import {sectionLines} from '../../profile/exports.ts';
import {reportSections} from '../../profile/report.ts';
import {headline} from '../../profile/summary.ts';
import type {BuildRecord} from '../../state/history.ts';
import {useBodySize} from '../components/frame.tsx';
import {usePanelInside} from '../components/panel.tsx';
import {blank, heading, paragraphs} from '../text/paragraphs.ts';
import {PageScreen} from './page.tsx';

type Props = {readonly record: BuildRecord; readonly earlier: BuildRecord | undefined};

export function ReportScreen({record, earlier}: Props): ReactElement {
	const {width} = usePanelInside(useBodySize());
	const content = useMemo(
		() => [
			{text: headline(record)},
			...reportSections(record, width, earlier).flatMap(section => [
				blank,
				heading(section.title),
				...paragraphs(sectionLines(section, width)),
			]),
		],
		[record, earlier, width],
	);
	return <PageScreen title="Report" content={content} />;
}
