import {setTimeout as sleep} from 'node:timers/promises';
import {type Dispatch, useMemo} from 'react';
import {finishReading} from '../../actions/open.ts';
import {draftPreview, readPrecisions, replan, searchPreview} from '../../actions/replan.ts';
import {finishInSlices} from '../../support/steps.ts';
import type {Action} from '../reducer.ts';
import {isOutdated, type State} from '../state.ts';
import {useBackground} from './use-background.ts';
import type {Complain} from './use-complain.ts';

/** While keys follow each other faster than this, drafts are enough. */
const quietMilliseconds = 150;

/** Keeps the preview up with the choices: a draft, then the full search, in slices between keys. */
export function usePreview(state: State, dispatch: Dispatch<Action>, complain: Complain): void {
	const {selection, preview, reread, task} = state;
	const wanted = useMemo(() => ({selection, reread}), [selection, reread]);

	useBackground(
		isOutdated(state) && wanted,
		async signal => {
			const planning = replan(reread ?? preview.planning, selection.options);
			const earlier = preview.selection.rebalance === selection.rebalance ? preview : undefined;
			const draft = await finishInSlices(draftPreview(planning, selection, earlier), signal);
			if (draft) dispatch({type: 'drafted', preview: draft, selection});
		},
		error => {
			dispatch({type: 'refuseChoice'});
			complain(error);
		},
	);

	useBackground(
		preview.isDraft && !isOutdated(state) && !task && preview,
		async signal => {
			await sleep(quietMilliseconds, undefined, {signal});
			const final = await finishInSlices(searchPreview(preview, selection), signal);
			if (final) dispatch({type: 'refined', preview: final});
		},
		complain,
	);

	const {project} = preview.planning;
	useBackground(
		!task && project,
		signal => finishInSlices(readPrecisions(preview.planning), signal),
		complain,
	);

	// The first look leaves out the files that only the preprocessor can read.
	useBackground(
		project.pending.length > 0 && !task && !reread && project,
		async signal => {
			const onStep = (step: string | undefined): void => dispatch({type: 'reading', step});
			try {
				onStep('Expanding macros');
				const planning = await finishReading(preview.planning, {signal, onStep});
				const hasMore = planning.project.pending.length < project.pending.length;
				if (hasMore && !signal.aborted) dispatch({type: 'reread', planning});
			} finally {
				onStep(undefined);
			}
		},
		complain,
	);
}
