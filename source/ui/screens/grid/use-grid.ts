import {useMemo, useState} from 'react';
import {finishInSlices, type Steps} from '../../../support/steps.ts';
import {type Grid, gridOf, type Subject} from '../../../workspace/grid.ts';
import {useBackground} from '../../hooks/use-background.ts';
import {useSession} from '../../session.ts';

/**
 * Counting what each toggle turns off takes longer than a key may, so it is done behind the screen.
 * `counted` is the last grid for which it is done.
 */
export function useGrid(subject: Subject | undefined): {grid: Grid; counted: Grid | undefined} {
	const {state, complain} = useSession();
	const {project, choices} = state.preview.planning;
	const grid = useMemo(() => gridOf({project, choices}, subject), [project, choices, subject]);
	const [counted, setCounted] = useState<Grid>();
	useBackground(
		grid,
		async signal => {
			if (await finishInSlices(countToggles(grid), signal)) setCounted(grid);
		},
		complain,
	);
	return {grid, counted: grid.hasOwnCells ? grid : counted};
}

/** The grid remembers each count. */
function* countToggles(grid: Grid): Steps<Grid> {
	for (const precision of grid.precisions) {
		grid.toggleCount(precision);
		yield;
	}
	return grid;
}
