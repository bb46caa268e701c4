import {findShardingCall} from '../lists/modulo/cmake-call.ts';
import {splitByModulo} from '../lists/modulo/format.ts';
import {editTable} from '../lists/rocfft/edit.ts';
import {readSupport} from '../lists/rocfft/reader.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Instance} from '../model/instance.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {largest, range} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath} from '../support/files.ts';
import {formatSeconds, plural} from '../support/text.ts';
import {isNarrowed} from '../workspace/load.ts';
import type {Planning} from '../workspace/planning.ts';
import {chooseSplits, type Split} from './choose.ts';
import {convertToModulo, findHelper, type Helper} from './convert.ts';
import {Draft, type FileEdit} from './draft.ts';
import {markerSplits, moveMarkers} from './markers.ts';

export type Proposal = {edits: FileEdit[]; notes: string[]; changesOrder: boolean};

/** The edits that would make the project's own files follow the plan. Nothing is written. */
export function proposeInPlace(planning: Planning): Proposal {
	const tableEdits = proposeTableEdits(planning);
	return tableEdits ? {edits: tableEdits, notes: [], changesOrder: false} : proposeSplits(planning);
}

function proposeTableEdits({project: {tables, tree}, choices}: Planning): FileEdit[] | undefined {
	const draft = new Draft();
	const changes = (choices.set ?? [])
		.map(parseCellChange)
		.flatMap(change =>
			tables
				.filter(({name, isEditedInPlace}) => isEditedInPlace && name === change.list)
				.map(({path}) => ({change, path})),
		);
	for (const {change, path} of changes)
		draft.write(path, editTable(path, draft.read(path), change, readSupport(path, tree)));
	return changes.length > 0 ? draft.edits : undefined;
}

const active = ({instances}: BuiltSource): Instance[] => instances.filter(({isActive}) => isActive);

function proposeSplits(planning: Planning): Proposal {
	const {project, choices, limits} = planning;
	const options = new Map<BuiltSource, Split[]>();
	for (const source of project.sources.filter(candidate => active(candidate).length > 0)) {
		const {format, pieces} = source;
		// Converting a file is a larger change, so it must be named.
		if (format.inPlace === 'modulo' ? !pieces && !isNarrowed(choices) : !pieces) continue;
		const longestCall = largest(active(source), ({index}) => index + 1);
		const splits =
			format.inPlace === 'modulo'
				? range(longestCall).map(index => splitByModulo(active(source), index + 1))
				: markerSplits(planning, source);
		const fixed = choices.listShards?.[source.instances[0]!.list] ?? choices.shards;
		const allowed =
			fixed === undefined
				? splits
				: [splits.find(split => split.length >= fixed) ?? splits.at(-1)!];
		if (splits.length > 0) options.set(source, allowed);
	}
	if (options.size === 0) {
		throw new UserError(
			'Nothing in the selection can be edited in place.',
			'Name files of tuple lists to convert with --only, or a rocFFT cell with --set.',
		);
	}
	const isUnconverted = (source: BuiltSource): boolean => !source.pieces;
	const helper: Helper | undefined = [...options.keys()].some(isUnconverted)
		? findHelper(project.tree)
		: undefined;
	if (
		choices.jobs === undefined &&
		choices.shards === undefined &&
		[...options.keys()].some(({format}) => format.inPlace === 'modulo')
	) {
		throw new UserError(
			'A modulo count goes into the project, for machines other than this one.',
			'Name the job count to plan for, such as --jobs 32.',
		);
	}

	const {splits, secondsBefore, secondsAfter} = chooseSplits(planning, options);
	const draft = new Draft();
	const notes: string[] = [];
	let changesOrder = false;
	for (const [source, split] of splits) {
		const before = (source.pieces ?? [source.instances]).map(piece =>
			piece.filter(({isActive}) => isActive),
		);
		const name = displayPath(project.root, source.path);
		if (source.format.inPlace === 'markers')
			draft.write(source.path, moveMarkers(draft.read(source.path), split));
		else if (split.length === before.length) continue;
		else if (isUnconverted(source)) convertToModulo(draft, project, source, split.length, helper!);
		else setShardCount(draft, planning, source, split.length);
		notes.push(`${name}: ${before.length} → ${plural(split.length, 'shard')}`);
		const [was, now] = [before.flat(), split.flat()];
		const moved =
			source.format.inPlace === 'modulo'
				? now.filter((instance, index) => instance !== was[index]).length
				: 0;
		if (moved > 0)
			notes.push(
				`  ${moved} of ${plural(now.length, 'instance')} would register at another position; the first stays first`,
			);
		changesOrder ||= moved > 0;
	}
	notes.push(
		`Simulated at ${plural(limits.jobs, 'job')}: ${formatSeconds(secondsBefore)} → ${formatSeconds(secondsAfter)}`,
	);
	return {edits: draft.edits, notes, changesOrder};
}

function setShardCount(
	draft: Draft,
	{project}: Planning,
	source: BuiltSource,
	count: number,
): void {
	const call = findShardingCall(source.path, project.tree);
	if (!call?.shards)
		throw new UserError(
			`${call ? `${call.cmakeLists}:${call.line}` : source.path}: NUM_SHARDS is not a plain number.`,
			`Set it to ${count} by hand.`,
		);
	const lines = draft.read(call.cmakeLists).split('\n');
	const line = lines[call.line - 1]!.replace(/((?:\bNUM_SHARDS\s+|^\s*)"?)\d+/, `$1${count}`);
	draft.write(call.cmakeLists, lines.with(call.line - 1, line).join('\n'));
}
