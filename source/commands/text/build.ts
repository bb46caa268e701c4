import type {Built} from '../../actions/build.ts';
import type {Skipped} from '../../lists/types.ts';
import {groupBy} from '../../support/collections.ts';
import {displayPath} from '../../support/files.ts';
import {firstFew, plural} from '../../support/text.ts';
import {type Action, describeAction} from '../../workspace/advice.ts';
import {fitted, heading, type Line, subdued, warning} from './lines.ts';

const filesShown = 5;

/** Sources that were built as they are after all, with each reason once. */
export function fallbackLines(root: string, fallbacks: Skipped[]): Line[] {
	return [...groupBy(fallbacks, entry => entry.reason)].flatMap(([reason, entries]) => {
		const [{fix}] = entries;
		const names = entries.map(({path}) => displayPath(root, path));
		return [
			warning(`Fell back to the original for ${plural(entries.length, 'file')}: ${reason}`),
			...firstFew(names, filesShown, 'more file').map(name => subdued(`  ${fitted(name, 2)}`)),
			...(fix ? [`  ${fix}`] : []),
		];
	});
}

/** The best next step comes last, where the eye ends. It never drops kernels. */
export function adviceLines({advice, planning}: Built): Line[] {
	if (!advice) return [];
	const best = advice.actions.find(action => !action.dropsKernels);
	const others = advice.actions.filter(action => action !== best);
	const lines: Line[] = [...advice.notes.map(line => fitted(line, 0)), ...others.map(withFlags)];
	if (best) lines.push(heading(`Next: ${withFlags(best)}`));
	else if (planning.project.stored?.swaps.length)
		lines.push(
			heading("Next: shard-tui verify --original compares it with the project's own build"),
		);
	return lines;
}

const withFlags = (action: Action): string => `${describeAction(action)} (build ${action.flags})`;
