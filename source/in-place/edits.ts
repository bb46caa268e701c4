import type {Location} from '../project/locate.ts';
import {exclusively} from '../state/lock.ts';
import type {FileEdit} from './draft.ts';
import {applyEditsInPlace} from './journal.ts';

export {diffLines} from './draft.ts';
export {undoInPlace} from './journal.ts';

export const applyInPlace = (location: Location, edits: FileEdit[]): Promise<void> =>
	exclusively(location.build ?? location.root, async () => applyEditsInPlace(location, edits));
