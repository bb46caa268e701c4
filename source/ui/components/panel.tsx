import {Box, Text} from 'ink';
import {createContext, type ReactElement, type ReactNode, use} from 'react';
import {type Cut, truncate} from '../text/cells.ts';
import widthOf from '../text/width.ts';
import {type Tone, tones} from '../theme.ts';
import {Area, type Size, useSize} from './area.tsx';

type Props = {
	readonly title: string;
	/** The panel's answer in a few words, after the title. */
	readonly summary?: string;
	readonly summaryTone?: Tone;
	/** Shown at the right. */
	readonly aside?: string;
	readonly width?: number;
	readonly height?: number;
	readonly children: ReactNode;
};

/** Whether panels have a border all round. A short window has room only for the top one. */
export const BoxedContext = createContext(false);

export const useBorderRows = (): number => (use(BoxedContext) ? 2 : 1);

/** The room inside a panel of this size. */
export function usePanelInside({width, height}: Size): Size {
	const borderRows = useBorderRows();
	return {width: borderRows === 2 ? width - 4 : width, height: height - borderRows};
}

/** A titled part of the screen. By default it fills the area that it is in. */
export function Panel({children, ...props}: Props): ReactElement {
	const outer = useSize();
	const {width = outer.width, height = outer.height} = props;
	const inside = usePanelInside({width, height});
	const isBoxed = inside.width < width;
	return (
		<Box flexDirection="column" flexShrink={0} width={width} height={height}>
			<TitleRule {...props} width={width} corners={isBoxed ? '╭╮' : '──'} />
			<Box
				borderStyle={isBoxed ? 'round' : undefined}
				borderTop={false}
				borderDimColor
				paddingX={isBoxed ? 1 : 0}
			>
				<Area {...inside}>{children}</Area>
			</Box>
		</Box>
	);
}

type RuleProps = Omit<Props, 'children'> & {readonly width: number; readonly corners: string};

/** A title is cut before its summary is, but not to less than this. */
const leastTitle = 20;

const spaced = (text: string, width: number, cut?: Cut): string =>
	text === '' ? '' : ` ${truncate(text, width - 2, cut)} `;

function TitleRule(props: RuleProps): ReactElement {
	const {summaryTone = 'plain', width, corners} = props;
	const aside = spaced(props.aside ?? '', Math.floor(width / 3));
	const room = width - 4 - widthOf(aside);
	const titleRoom = room - widthOf(spaced(props.summary ?? '', room));
	const title = spaced(props.title, Math.max(leastTitle + 2, titleRoom), 'middle');
	const summary = spaced(props.summary ?? '', room - widthOf(title));
	return (
		<Box flexShrink={0}>
			<Text dimColor>{corners.charAt(0)}─</Text>
			<Text bold>{title}</Text>
			<Text {...tones[summaryTone]}>{summary}</Text>
			<Text dimColor>
				{'─'.repeat(room - widthOf(title + summary))}
				{aside}─{corners.charAt(1)}
			</Text>
		</Box>
	);
}
