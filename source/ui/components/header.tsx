import path from 'node:path';
import {Box, Text} from 'ink';
import {memo, type ReactElement} from 'react';
import {formatBytes, formatCount, plural} from '../../support/text.ts';
import {isNarrowed} from '../../workspace/load.ts';
import {turnedOff} from '../../workspace/notices.ts';
import type {Planning} from '../../workspace/planning.ts';
import {configuredArchitectures} from '../../workspace/switches.ts';
import {oneLine, truncate} from '../text/cells.ts';
import {tones} from '../theme.ts';
import {useSize} from './area.tsx';
import {Logo} from './logo.tsx';

/** The project, the machine, and every choice that leaves something out of the library. */
export const Header = memo(({planning}: {readonly planning: Planning}): ReactElement => {
	const {project, choices, limits} = planning;
	const {width} = useSize();
	const architectures = choices.arch?.length ? choices.arch : configuredArchitectures(project);
	const subject = [
		path.basename(project.root),
		...project.settings.presets,
		architectures.join(' '),
	];
	const off = turnedOff(planning);
	const omissions = [
		isNarrowed(choices) &&
			truncate(`only ${choices.only?.join(' ')}`, Math.floor(width / 3) - 4, 'middle'),
		off > 0 && `${formatCount(off)} turned off`,
	];
	return (
		<Box height={1} flexShrink={0} columnGap={1}>
			<Logo />
			<Box flexGrow={1} flexBasis={0}>
				<Text wrap="truncate">{oneLine(listed(subject))}</Text>
			</Box>
			<Box flexShrink={0} columnGap={2}>
				<Text {...tones.warning}>{listed(omissions)}</Text>
				<Text dimColor>{listed([plural(limits.jobs, 'job'), formatBytes(limits.memory)])}</Text>
			</Box>
		</Box>
	);
});

const listed = (parts: Array<string | false>): string => parts.filter(Boolean).join(' · ');
