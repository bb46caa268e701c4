import {useApp} from 'ink';
import type {Dispatch} from 'react';
import {asUserError, describeError} from '../../support/errors.ts';
import type {Action} from '../reducer.ts';
import {oneLine} from '../text/cells.ts';

export type Complain = (error: unknown) => void;

/** Shows a problem that the user can fix: in the status line if it fits. A bug ends the program. */
export function useComplain(dispatch: Dispatch<Action>, width: number): Complain {
	const {exit} = useApp();
	return error => {
		if (!asUserError(error)) return exit(error instanceof Error ? error : new Error(String(error)));
		const text = describeError(error).trim();
		if (oneLine(text).length <= width - 2) dispatch({type: 'say', message: {text, tone: 'bad'}});
		else
			dispatch({
				type: 'open',
				screen: {name: 'page', title: 'That did not work', content: [{text}]},
			});
	};
}
