import {Box, Text} from 'ink';
import type {ReactElement} from 'react';
import {largest} from '../../support/collections.ts';
import {truncate} from '../text/cells.ts';
import {type Paragraph, wrapParagraphs} from '../text/paragraphs.ts';
import widthOf from '../text/width.ts';
import {tones} from '../theme.ts';
import {useSize} from './area.tsx';

export type Wrapped = {lines: Paragraph[]; termWidth: number};

export function wrap(content: Paragraph[], width: number): Wrapped {
	const longestTerm = largest(content, ({term = ''}) => widthOf(term));
	const termWidth = Math.min(longestTerm + 2, Math.floor(width * 0.6));
	return {lines: wrapParagraphs(content, width, termWidth), termWidth};
}

/** As much of a short text as fits its area. */
export function Paragraphs({content}: {readonly content: Paragraph[]}): ReactElement {
	return <WrappedLines {...wrap(content, useSize().width)} first={0} />;
}

export function WrappedLines({
	lines,
	termWidth,
	first,
}: Readonly<Wrapped> & {readonly first: number}): ReactElement {
	const {height} = useSize();
	return (
		<>
			{lines.slice(first, first + height).map(({term, text, tone = 'plain'}, offset) => (
				<Box key={offset} height={1} flexShrink={0}>
					{term !== undefined && (
						<Box width={termWidth} flexShrink={0}>
							<Text {...tones.accent}>{truncate(term, termWidth - 1, 'middle')}</Text>
						</Box>
					)}
					<Text {...tones[tone]}>{text}</Text>
				</Box>
			))}
		</>
	);
}
