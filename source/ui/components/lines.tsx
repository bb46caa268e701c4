import {Text} from 'ink';
import type {ReactElement} from 'react';

export type Size = {readonly width: number; readonly height: number};

/** Styled lines that already fit. One text node for all of them keeps a frame cheap. */
export function Lines({lines}: {readonly lines: string[]}): ReactElement {
	return <Text>{lines.join('\n')}</Text>;
}
