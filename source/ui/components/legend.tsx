import {Text} from 'ink';
import type {ReactElement} from 'react';
import {oneLine} from '../text/cells.ts';
import {glyphs, type Look} from '../text/chart.ts';
import {type Tone, tones} from '../theme.ts';
import {Line} from './line.tsx';

export type LegendProps = {
	readonly meanings: Array<[Look, string]>;
	/** That of the marked compiles. */
	readonly tone: Tone;
	readonly note?: string;
};

export const toneOfLook = (look: Look, marked: Tone): Tone =>
	(({marked, running: 'warning', rest: 'subdued'}) as const)[look];

/** What the marks in a schedule mean. */
export function Legend({meanings, tone, note}: LegendProps): ReactElement {
	return (
		<Line>
			{meanings.map(([look, meaning]) => (
				<Text key={look}>
					<Text {...tones[toneOfLook(look, tone)]}>{glyphs[look]}</Text>
					<Text dimColor>{` ${oneLine(meaning)}  `}</Text>
				</Text>
			))}
			<Text dimColor>{note}</Text>
		</Line>
	);
}
