import {diffLines} from '../in-place/draft.ts';
import {applyEditsInPlace} from '../in-place/journal.ts';
import {type Proposal, proposeInPlace} from '../in-place/propose.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {exclusively} from '../state/lock.ts';
import {describeOnly} from '../workspace/account.ts';
import {findTable} from '../workspace/grid.ts';
import type {ProjectOptions} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';
import {optionsOf} from './open.ts';

export type InPlacePreview = Proposal & {diff: string[]};

/** The edits that would make the project's own files follow the plan. Nothing is written. */
export function previewInPlace(planning: Planning): InPlacePreview {
	const proposal = proposeInPlace(planning);
	const selection = describeOnly(planning.choices);
	const notes = selection ? [...proposal.notes, selection] : proposal.notes;
	return {...proposal, notes, diff: diffLines(planning.project.root, proposal.edits)};
}

/**
 * Makes the edits that the user has seen, or none where a file has changed since. Returns what
 * opens the project again, without the changes to cells that are now in its files.
 */
export async function applyInPlace(
	{project, overrides}: Pick<Planning, 'project' | 'overrides'>,
	{edits}: InPlacePreview,
): Promise<ProjectOptions> {
	await exclusively(project.build ?? project.root, async () => applyEditsInPlace(project, edits));
	const isInFile = (change: string): boolean =>
		findTable(project, parseCellChange(change).list)?.isEditedInPlace ?? false;
	const set = overrides.set?.filter(change => !isInFile(change));
	return optionsOf({project, overrides: {...overrides, set}});
}
