import {clamp} from '../../support/collections.ts';
import type {Handlers} from '../keys.ts';
import {useSession} from '../session.ts';

export type Cursor = {index: number; handlers: Handlers};

/** A cursor over `count` rows, kept in the view, with the keys that move it. */
export function useCursor(
	count: number,
	pageRows: number,
	field: 'row' | 'compile' = 'row',
): Cursor {
	const {state, dispatch} = useSession();
	const within = (index: number): number => clamp(index, 0, count - 1);
	const index = within(state.view[field] ?? 0);
	const moveBy = (rows: number) => (): void => {
		dispatch({type: 'move', to: {[field]: within(index + rows)}});
	};
	return {
		index,
		handlers: {
			up: moveBy(-1),
			down: moveBy(1),
			pageUp: moveBy(-pageRows),
			pageDown: moveBy(pageRows),
			top: moveBy(-count),
			bottom: moveBy(count),
		},
	};
}

/** The same for columns. */
export function useColumnCursor(count: number): Cursor {
	const {state, dispatch} = useSession();
	const index = clamp(state.view.column, 0, count - 1);
	const moveBy = (columns: number) => (): void => {
		dispatch({type: 'move', to: {column: clamp(index + columns, 0, count - 1)}});
	};
	return {index, handlers: {left: moveBy(-1), right: moveBy(1)}};
}
