import {placeOf} from '../lists/describe.ts';
import type {BuiltSource} from '../lists/sources.ts';
import type {Skipped} from '../lists/types.ts';
import type {Choices} from '../model/choices.ts';
import type {CompileCommand} from '../model/compile.ts';
import type {Family, Job, Workload} from '../plan/types.ts';
import {canBeLean} from '../project/lean.ts';
import {descending, groupBy, type NonEmpty, sum} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {findWholeCompiles} from './left-whole.ts';
import {isNarrowed, type Project} from './load.ts';

/** What shard-tui can do for a compile. Split and merged ones get the lean host pass as well. */
export const treatmentNames = {
	split: 'split',
	merged: 'merged',
	lean: 'lean host pass only',
	unchanged: 'unchanged',
	notGenerated: 'not generated yet',
};

export type Treatment = keyof typeof treatmentNames;

/** Compiles of the project's own build, and their CPU time. */
export type Share = {compiles: number; seconds: number};

export type Tally = {
	all: Share;
	improvable: Share;
	by: Record<Treatment, Share>;
	instances: number;
};

/** One reason why files are neither split nor merged. */
export type Cause = Share & {
	reason: string;
	/** The smallest change that would help. */
	hint?: string;
	/** Set where the cause lies outside the files, as in a header that they share. */
	place?: string;
	files: Array<{path: string; line?: number; target: string; seconds: number}>;
};

/** Every selected compile, each counted once. Targets, causes and files are dearest first. */
export type Account = Tally & {
	targets: Array<Tally & {name: string}>;
	causes: Cause[];
	/** Empty where the whole build is selected. */
	only: string[];
};

type Counted = Share & {target: string; treatment: Treatment; instances: number; why?: Why};

/** Line 1 stands for the whole file. */
type Why = Pick<Skipped, 'path' | 'file' | 'line' | 'reason' | 'fix'>;

type Accounted = {project: Project; workload: Workload; choices: Choices};

export function accountOf({project, workload, choices}: Accounted): Account {
	const whenWhole = (command: CompileCommand | undefined): Treatment =>
		command && choices.lean !== false && canBeLean(command.flags) ? 'lean' : 'unchanged';
	const counted = [
		...workload.families.flatMap(family => countSources(family, project, whenWhole)),
		...countOthers(project, workload, whenWhole),
	];
	const targets = Array.from(
		groupBy(counted, entry => entry.target),
		([name, entries]) => ({name, ...tally(entries)}),
	);
	return {
		...tally(counted),
		targets: descending(targets, target => target.all.seconds),
		causes: findCauses(project, counted),
		only: isNarrowed(choices) ? (choices.only ?? []) : [],
	};
}

/** The line that shows a selection, wherever figures leave the rest of the build out. */
export function describeOnly({only = []}: Choices): string | undefined {
	if (!isNarrowed({only})) return undefined;
	return `Only files that match ${only.join(' or ')}; --only '**' selects all again`;
}

export const activeInstances = (source: BuiltSource): number =>
	sum(source.instances, instance => Number(instance.isActive));

/** The project's own build has no lean host pass. */
const ownSeconds = (job: Job): number => (job.withoutLean ?? job).cpuSeconds;

type WhenWhole = (command: CompileCommand | undefined) => Treatment;

function countSources(family: Family, {declared}: Project, whenWhole: WhenWhole): Counted[] {
	const jobsBySource = groupBy(family.whole, job => job.source);
	const isAlone = family.sources.length === 1 && sum(family.sources, activeInstances) <= 1;
	return family.sources.map(source => {
		const jobs: Job[] = jobsBySource.get(source) ?? [];
		const counted = {
			target: family.target,
			compiles: Math.max(source.commands.length, jobs.length),
			seconds: sum(jobs, ownSeconds),
			instances: activeInstances(source),
		};
		if (!isAlone || declared.sources.includes(source))
			return {...counted, treatment: source.format.standIn === 'none' ? 'merged' : 'split'};

		const reason = 'it holds at most one instance, and no other file can share its compile';
		const why = {path: source.path, file: source.path, line: 1, reason};
		return {...counted, treatment: whenWhole(source.commands[0]), why};
	});
}

function countOthers(project: Project, workload: Workload, whenWhole: WhenWhole): Counted[] {
	const others = workload.targets.flatMap(target => target.others);
	const secondsByOutput = new Map(others.map(job => [job.output, ownSeconds(job)]));
	return findWholeCompiles(project).map(({command, kind, file, line, reason, fix}) => ({
		target: command.target,
		compiles: 1,
		seconds: secondsByOutput.get(command.output) ?? 0,
		instances: 0,
		treatment: kind === 'ungenerated' ? 'notGenerated' : whenWhole(command),
		why: {
			path: project.splitFrom.get(command.file) ?? command.file,
			file,
			line,
			reason,
			fix,
		},
	}));
}

const shareOf = (shares: Share[]): Share => ({
	compiles: sum(shares, share => share.compiles),
	seconds: sum(shares, share => share.seconds),
});

function tally(entries: Counted[]): Tally {
	const under = (treatment: Treatment): Share =>
		shareOf(entries.filter(entry => entry.treatment === treatment));
	const by = {
		split: under('split'),
		merged: under('merged'),
		lean: under('lean'),
		unchanged: under('unchanged'),
		notGenerated: under('notGenerated'),
	};
	return {
		all: shareOf(entries),
		improvable: shareOf([by.split, by.merged, by.lean]),
		by,
		instances: sum(entries, entry => entry.instances),
	};
}

type Explained = Share & {target: string; why: Why};

function findCauses({root, skipped}: Project, counted: Counted[]): Cause[] {
	const explained = counted.flatMap(({why, ...entry}) => (why ? [{...entry, why}] : []));
	const compiled = new Set(explained.map(({why}) => why.path));
	// A table has no compile, and nor has any file of a tree that is not configured.
	const withoutCompile = skipped
		.filter(({path}) => !compiled.has(path))
		.map(why => ({target: '', compiles: 0, seconds: 0, why}));

	const groups = groupBy<Explained, string>([...explained, ...withoutCompile], ({why}) =>
		[why.reason, why.fix, placeOutside(root, why)].join('\n'),
	);
	const causes = Array.from(groups.values(), members => describeCause(root, members));
	return descending(causes, cause => cause.seconds);
}

const placeOutside = (root: string, why: Why): string | undefined =>
	why.file === why.path ? undefined : placeOf(root, why);

function describeCause(root: string, members: NonEmpty<Explained>): Cause {
	const [{why}] = members;
	const place = placeOutside(root, why);
	const files = Array.from(
		groupBy(members, member => member.why.path),
		([path, compiles]) => {
			const [{target, why: own}] = compiles;
			const line = place || own.line === 1 ? undefined : own.line;
			return {path: displayPath(root, path), line, target, seconds: shareOf(compiles).seconds};
		},
	);
	return {
		...shareOf(members),
		reason: why.reason,
		hint: why.fix,
		place,
		files: descending(files, file => file.seconds),
	};
}
