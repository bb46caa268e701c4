import {undoInPlace} from '../in-place/journal.ts';
import {removeOverlay} from '../overlay/remove.ts';
import type {Location} from '../project/locate.ts';
import {exclusively} from '../state/lock.ts';
import {catchingInterrupts} from '../support/interrupts.ts';

export type Restored = {restored: boolean; files: string[]};

/** Undoes in-place edits and takes the overlay out. History and learned costs stay. */
export function restoreAll(location: Location, signal?: AbortSignal): Promise<Restored> {
	const {build, root} = location;
	const restore = async (): Promise<Restored> => {
		const files = undoInPlace(location);
		const hadOverlay = build !== undefined && (await removeOverlay(build, signal));
		return {restored: hadOverlay || files.length > 0, files};
	};
	return exclusively(build ?? root, () => catchingInterrupts(restore));
}
