import {Box, Text} from 'ink';
import type {ReactElement, ReactNode} from 'react';
import {type Cut, truncate} from '../text/cells.ts';
import {type Tone, tones} from '../theme.ts';
import {useSize} from './area.tsx';

type Props = {readonly tone?: Tone; readonly cut?: Cut; readonly children?: ReactNode};

/** One line that never wraps. A plain string may come from a file, so it is made safe. */
export function Line({tone = 'plain', cut = 'end', children}: Props): ReactElement {
	const {width} = useSize();
	return (
		<Box height={1} flexShrink={0}>
			<Text {...tones[tone]} wrap="truncate">
				{typeof children === 'string' ? truncate(children, width, cut) : children}
			</Text>
		</Box>
	);
}
