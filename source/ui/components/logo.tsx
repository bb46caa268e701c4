import {Box, Text} from 'ink';
import type {ReactElement} from 'react';
import {tones} from '../theme.ts';

export function Logo(): ReactElement {
	return (
		<Box flexShrink={0}>
			<Text {...tones.accent} bold inverse>
				{' shard-tui '}
			</Text>
		</Box>
	);
}
