import {splitByModulo} from '../lists/modulo/format.ts';
import {editTable} from '../lists/rocfft/edit.ts';
import {readRules} from '../lists/rocfft/rules.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Choices} from '../model/choices.ts';
import type {Instance} from '../model/instance.ts';
import type {Limits, Workload} from '../plan/types.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {isNonEmpty, largest, range, sum} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath} from '../support/files.ts';
import {formatSeconds, plural} from '../support/text.ts';
import {isNarrowed, type Project} from '../workspace/load.ts';
import {type Candidate, chooseSplits, type Price, priceIn, type Split} from './choose.ts';
import {setShardCount} from './cmake-lists.ts';
import {convertToModulo} from './convert.ts';
import {Draft, type FileEdit} from './draft.ts';
import {findHelper, type Helper} from './helper.ts';
import {markerSplits, moveMarkers} from './markers.ts';

export type Proposal = {edits: FileEdit[]; notes: string[]; changesOrder: boolean};

type Request = {project: Project; choices: Choices; workload: Workload; limits: Limits};

/** The edits that would make the project's own files follow the plan. Nothing is written. */
export const proposeInPlace = (request: Request): Proposal =>
	proposeTableEdits(request) ?? proposeSplits(request);

function proposeTableEdits({project, choices}: Request): Proposal | undefined {
	const editable = project.tables.filter(table => table.isEditedInPlace);
	const changes = (choices.set ?? []).map(parseCellChange).flatMap(change => {
		const tables = editable.filter(table => table.name === change.list);
		return tables.map(({path}) => ({change, path}));
	});
	if (changes.length === 0) return undefined;

	const draft = new Draft();
	for (const {change, path} of changes)
		draft.write(path, editTable(path, draft.read(path), change, readRules(path, project.tree)));
	return {edits: draft.edits, notes: [], changesOrder: false};
}

function proposeSplits({project, choices, workload, limits}: Request): Proposal {
	const draft = new Draft();
	const candidates = findCandidates(workload, choices, draft);
	const converts = candidates.some(({source}) => !source.pieces);
	const helper = converts ? findHelper(project.tree) : undefined;
	assertCountIsNamed(candidates, choices);

	const {splits, secondsBefore, secondsAfter} = chooseSplits(candidates, workload, limits);
	const notes: string[] = [];
	let changesOrder = false;
	for (const [source, split] of splits) {
		const before = (source.pieces ?? [source.instances]).map(onlyActive);
		if (usesModulo(source) && split.length === before.length) continue;
		editSource(draft, {project, source, split, helper});

		const name = displayPath(project.root, source.path);
		notes.push(`${name}: ${before.length} → ${plural(split.length, 'shard')}`);
		const reordering = usesModulo(source) ? describeReordering(before, split) : undefined;
		if (reordering) notes.push(reordering);
		changesOrder ||= reordering !== undefined;
	}
	const times = `${formatSeconds(secondsBefore)} → ${formatSeconds(secondsAfter)}`;
	notes.push(`Simulated at ${plural(limits.jobs, 'job')}: ${times}`);
	return {edits: draft.edits, notes, changesOrder};
}

const onlyActive = (instances: Instance[]): Instance[] => instances.filter(one => one.isActive);

const usesModulo = ({format}: BuiltSource): boolean => format.inPlace === 'modulo';

function findCandidates(workload: Workload, choices: Choices, draft: Draft): Candidate[] {
	const candidates = workload.families.flatMap(family => {
		const price = priceIn(family);
		return family.sources
			.filter(source => isEditable(source, choices))
			.flatMap(source => {
				const splits = withFixedCount(splitsOf(source, price, draft), source, choices);
				return isNonEmpty(splits) ? [{source, price, splits}] : [];
			});
	});
	if (candidates.length > 0) return candidates;
	throw new UserError(
		'Nothing in the selection can be edited in place.',
		'Name files of tuple lists to convert with --only, or a rocFFT cell with --set.',
	);
}

function isEditable(source: BuiltSource, choices: Choices): boolean {
	if (!source.format.inPlace || onlyActive(source.instances).length === 0) return false;
	// Converting a file is a larger change, so it must be named.
	return source.pieces !== undefined || (usesModulo(source) && isNarrowed(choices));
}

function splitsOf(source: BuiltSource, price: Price, draft: Draft): Split[] {
	if (!usesModulo(source)) return markerSplits(draft.read(source.path), source.instances, price);
	const active = onlyActive(source.instances);
	const longestCall = largest(active, ({index}) => index + 1);
	return range(longestCall).map(index => splitByModulo(active, index + 1));
}

/** Where the user has named a count, only the split that comes closest to it. */
function withFixedCount(splits: Split[], source: BuiltSource, choices: Choices): Split[] {
	const [first] = source.instances;
	const count = (first && choices.listShards?.[first.list]) ?? choices.shards;
	if (count === undefined) return splits;
	const enough = splits.find(split => split.length >= count);
	return enough ? [enough] : splits.slice(-1);
}

function assertCountIsNamed(candidates: Candidate[], {jobs, shards}: Choices): void {
	if (jobs !== undefined || shards !== undefined) return;
	if (!candidates.some(({source}) => usesModulo(source))) return;
	throw new UserError(
		'A modulo count goes into the project, for machines other than this one.',
		'Name the job count to plan for, such as --jobs 32.',
	);
}

type SourceEdit = {project: Project; source: BuiltSource; split: Split; helper?: Helper};

function editSource(draft: Draft, {project, source, split, helper}: SourceEdit): void {
	const {path} = source;
	if (!usesModulo(source)) draft.write(path, moveMarkers(draft.read(path), split));
	else if (source.pieces) setShardCount(draft, project.tree, path, split.length);
	else if (helper) convertToModulo(draft, project, source, split.length, helper);
}

function describeReordering(before: Split, after: Split): string | undefined {
	const earlier = before.flat();
	const moved = sum(after.flat().entries(), ([index, one]) => Number(one !== earlier[index]));
	if (moved === 0) return undefined;
	const instances = `${moved} of ${plural(earlier.length, 'instance')}`;
	return `  ${instances} would register at another position; the first stays first`;
}
