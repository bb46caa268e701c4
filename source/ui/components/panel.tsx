import {Box, Text} from 'ink';
import {createContext, type ReactElement, type ReactNode, use} from 'react';
import {truncate, widthOf} from '../text/cells.ts';
import {type Tone, tones} from '../theme.ts';
import {Area, type Size, useSize} from './area.tsx';

type Props = {
	readonly title: string;
	/** The panel's answer in a few words, after the title. */
	readonly summary?: string;
	readonly summaryTone?: Tone;
	/** Shown at the right, where there is room. */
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

function TitleRule(props: RuleProps): ReactElement {
	const {summaryTone = 'plain', width, corners} = props;
	const room = width - 4;
	const title = ` ${truncate(props.title, room - 2, 'middle')} `;
	const summaryRoom = room - widthOf(title) - 2;
	const summary =
		props.summary && summaryRoom > 8 ? ` ${truncate(props.summary, summaryRoom)} ` : '';
	const left = room - widthOf(title + summary);
	const aside = props.aside && widthOf(props.aside) + 3 <= left ? ` ${props.aside} ` : '';
	return (
		<Box flexShrink={0}>
			<Text dimColor>{corners.charAt(0)}─</Text>
			<Text bold>{title}</Text>
			<Text {...tones[summaryTone]}>{summary}</Text>
			<Text dimColor>
				{'─'.repeat(left - widthOf(aside))}
				{aside}─{corners.charAt(1)}
			</Text>
		</Box>
	);
}
