import type {ReactElement} from 'react';
import {Frame, frameHeight} from '../components/frame.tsx';
import {Lines, type Size} from '../components/lines.tsx';
import {wrapped} from '../pages.ts';
import {currentView, type State} from '../state.ts';
import {fit, strong, subdued} from '../theme.ts';
import {outcomeLines, progressLines, watchLines} from './build.ts';
import {Entries, GridScreen} from './grid.tsx';
import {Planner} from './planner.tsx';
import {Presets} from './presets.tsx';

type Props = Size & {readonly state: State; readonly onPreset: (name: string | undefined) => void};

/** The title and the lines of a screen that is text to scroll through. */
export function textOf(state: State, width: number): {title: string; lines: string[]} {
	const {screen} = currentView(state);
	switch (screen.name) {
		case 'page':
		case 'review':
			return {title: screen.title, lines: screen.lines(width)};
		case 'build':
			return {title: 'Build', lines: progressLines(state.progress, width)};
		case 'result':
			return {title: 'Result', lines: outcomeLines(state, width)};
		case 'watch':
			return {title: 'Watch', lines: watchLines(state, width)};
		default: {
			const {buildPath} = state.planning!.project;
			const lines = [
				'There is no configured build directory, and shard-tui learns from one what is built and how.',
				'',
				`Enter  configures ${buildPath} with CMake and Ninja, and default options`,
				'Esc    previews the lists without one',
				'',
				'If your project needs options, configure it yourself with -G Ninja, and pass the directory with -B.',
			];
			return {title: 'Set up', lines: wrapped(lines, width)};
		}
	}
}

/** A text screen has one line of title. */
export const pageHeight = (terminalRows: number): number => terminalRows - frameHeight - 1;

function Body({state, onPreset, width, height}: Props): ReactElement {
	const {screen, row} = currentView(state);
	const size = {width, height};
	if (screen.name === 'planner') return <Planner state={state} {...size} />;
	if (screen.name === 'grid')
		return <GridScreen state={state} subject={screen.subject} {...size} />;
	if (screen.name === 'entries') return <Entries state={state} table={screen.table} {...size} />;
	if (screen.name === 'presets')
		return (
			<Presets
				presets={screen.presets}
				applied={state.planning!.project.settings.presets}
				onPick={onPreset}
				{...size}
			/>
		);
	const {title, lines} = textOf(state, width);
	const first = Math.max(0, Math.min(row, lines.length - height + 1));
	const shown = lines.slice(first, first + height - 1);
	const position = shown.length < lines.length ? ` ↑↓ ${first + shown.length}/${lines.length}` : '';
	const heading = fit(title, width - position.length - 8, 'middle').trimEnd();
	const rule = '─'.repeat(Math.max(0, width - heading.length - position.length - 4));
	return (
		<Lines lines={[`${subdued('──')} ${strong(heading)} ${subdued(rule + position)}`, ...shown]} />
	);
}

export function Screen(props: Props): ReactElement {
	return (
		<Frame {...props}>
			<Body {...props} height={props.height - frameHeight} />
		</Frame>
	);
}
