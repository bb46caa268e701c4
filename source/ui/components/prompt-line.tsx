import {Box, Text, useInput} from 'ink';
import TextInput from 'ink-text-input';
import {type ReactElement, useState} from 'react';
import {UserError} from '../../support/errors.ts';
import {useSession} from '../session.ts';
import type {Prompt} from '../state.ts';
import {oneLine} from '../text/cells.ts';
import {tones} from '../theme.ts';

type Props = {readonly prompt: Prompt; readonly onAnswer: ((text: string) => void) | undefined};

export function PromptLine({prompt, onAnswer}: Props): ReactElement {
	const {dispatch, complain} = useSession();
	const [resets, setResets] = useState(0);

	const close = (): void => dispatch({type: 'prompt', prompt: undefined});
	const filterBy = (filter: string): void => {
		if (prompt.question === 'filter') dispatch({type: 'move', to: {filter, row: 0}});
	};
	const change = (text: string): void => {
		dispatch({type: 'prompt', prompt: {...prompt, text}});
		filterBy(text);
	};
	const submit = (text: string): void => {
		close();
		try {
			onAnswer?.(text);
		} catch (error) {
			complain(error instanceof RangeError ? new UserError(error.message, '') : error);
		}
	};

	useInput((input, key) => {
		if (key.escape) {
			close();
			filterBy('');
		} else if (key.ctrl) {
			// The text input has just taken the letter for text.
			change(input === 'u' ? '' : prompt.text);
			setResets(resets + 1);
		}
	});

	return (
		<Box height={1} flexShrink={0} columnGap={1}>
			<Box flexShrink={0}>
				<Text {...tones.accent}>{prompt.label}</Text>
			</Box>
			<Text wrap="truncate-start">
				<TextInput key={resets} value={oneLine(prompt.text)} onChange={change} onSubmit={submit} />
			</Text>
		</Box>
	);
}
