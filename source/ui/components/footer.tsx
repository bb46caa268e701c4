import {Box, Text} from 'ink';
import type {ReactElement} from 'react';
import {sum} from '../../support/collections.ts';
import {bindingsOn, type Handlers} from '../keys.ts';
import {useSession} from '../session.ts';
import {escapeStopsTask, type State} from '../state.ts';
import {tones} from '../theme.ts';
import {useSize} from './area.tsx';

type Hint = [key: string, word: string];

const gap = 2;

/** The keys that do something now, as many as fit. */
export function Footer({handlers}: {readonly handlers: Handlers}): ReactElement {
	const {state} = useSession();
	const {width} = useSize();
	return (
		<Box height={1} flexShrink={0} columnGap={gap}>
			{hintsFor(state, handlers, width).map(([key, word]) => (
				<Box key={key} flexShrink={0} columnGap={1}>
					<Text {...tones.accent} bold>
						{key}
					</Text>
					<Text dimColor>{word}</Text>
				</Box>
			))}
		</Box>
	);
}

function hintsFor(state: State, handlers: Handlers, width: number): Hint[] {
	if (state.prompt)
		return [
			['Enter', 'accept'],
			['Esc', 'cancel'],
			['Ctrl-u', 'clear'],
		];
	const always: Hint[] = [...escapeHint(state), ['?', 'help'], ['q', 'quit']];
	const own = bindingsOn(state.view.screen.name).flatMap(([command, {hint}]) =>
		hint && handlers[command] ? [hint] : [],
	);
	const widthOf = (hints: Hint[]): number => sum(hints, hint => hint.join(' ').length + gap) - gap;
	while (widthOf([...own, ...always]) > width) own.pop();
	return [...own, ...always];
}

function escapeHint(state: State): Hint[] {
	const {task, view, below} = state;
	if (task?.step && escapeStopsTask(state)) return [['Esc', 'stop']];
	const canGoBack = below.length > 0 || view.filter !== '' || view.compile !== undefined;
	return canGoBack ? [['Esc', 'back']] : [];
}
