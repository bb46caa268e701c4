import type {ReactElement} from 'react';
import {useSession} from '../session.ts';
import {isOutdated, type State} from '../state.ts';
import {Line} from './line.tsx';

export function StatusLine({note = ''}: {readonly note: string | undefined}): ReactElement {
	const {state} = useSession();
	if (state.message) {
		const {text, tone} = state.message;
		return (
			<Line tone={tone} cut="middle">
				{tone === 'bad' ? `! ${text}` : text}
			</Line>
		);
	}
	const activity = activityOf(state);
	if (activity) return <Line tone="accent">{`${activity}…`}</Line>;
	return <Line cut="middle">{note}</Line>;
}

function activityOf(state: State): string | undefined {
	const {ending, task, reading, selection, preview} = state;
	if (ending && task) return 'Stopping';
	const {presets = []} = selection.options;
	const isNewPreset = presets.join() !== preview.selection.options.presets?.join();
	if (isOutdated(state) && isNewPreset) return `Loading the preset ${presets.join(' ') || 'none'}`;
	return task?.step ?? reading;
}
