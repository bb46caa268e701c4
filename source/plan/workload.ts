import path from 'node:path';
import {doubts} from '../cost/certainty.ts';
import type {CostModel} from '../cost/model.ts';
import {type BuiltSource, piecesWithCommands} from '../lists/sources.ts';
import type {CompileCommand, Flags} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {descending, groupBy, type NonEmpty, sum, unique} from '../support/collections.ts';
import {digest, displayPath} from '../support/files.ts';
import {shardJob, stepJob} from './jobs.ts';
import {type ListNamer, listNamer, listsOf} from './lists.ts';
import {fileJob, priceFamily, type Setting} from './pricing.ts';
import type {Depths, Family, Item, Job, Target, Workload} from './types.ts';

/** A file to compile. On a bare source tree it has no command. */
export type Compiled = Pick<CompileCommand, 'file'> & Partial<CompileCommand>;

/** What the build file says, beyond the compile commands. */
export type BuildFacts = Pick<Workload, 'steps' | 'needs'> & {
	pools: Depths;
	poolOfTarget(target: string): string | undefined;
	poolOf: (command: Compiled) => string | undefined;
	/** Ninja starts the compiles of targets with a higher rank first. */
	rankOf: (target: string) => number;
};

export type WorkloadInput = {
	root: string;
	sources: BuiltSource[];
	commands: CompileCommand[];
	dropped: ReadonlySet<string>;
	model: CostModel;
	facts: BuildFacts;
	evidenceOf: (compiled: Compiled) => Omit<Setting, 'target' | 'pool'>;
};

/** Prices every instance and compile of a selection. */
export function buildWorkload(input: WorkloadInput): Workload {
	const {commands, facts} = input;
	const families = buildFamilies(input);
	const familiesOf = groupBy(families, family => family.target);
	const othersOf = groupBy(otherJobs(input), job => job.target);
	const names = unique([...commands.map(command => command.target), ...familiesOf.keys()]);
	const targets = descending(names, facts.rankOf).map((name): Target => {
		const own = familiesOf.get(name) ?? [];
		return {
			name,
			pool: facts.poolOfTarget(name),
			families: own,
			others: withTypicalTimes(othersOf.get(name) ?? []),
			swapSteps: own.slice(0, 1).map(({spare}) => swapStep(name, spare)),
		};
	});

	const commandOrder = new Map(commands.map(({output}, index) => [output, index]));
	const own = [...targets.flatMap(({others}) => others), ...families.flatMap(({whole}) => whole)];
	const checks = targets.flatMap(({name, swapSteps}) =>
		swapSteps.map(step => [step.target, [name]] as const),
	);
	return {
		targets,
		families,
		lists: listsOf(families),
		position: new Map(own.map(job => [job, commandOrder.get(job.output ?? '') ?? 0])),
		pools: facts.pools,
		steps: facts.steps,
		needs: new Map([...facts.needs, ...checks]),
	};
}

const nodeStepSeconds = 0.15;

/** Two runs of Node, and the empty compile that holds the link back until they have ended. */
const swapStep = (target: string, spare: Job): Job =>
	stepJob(`the check of ${target}`, spare.seconds + 2 * nodeStepSeconds, spare);

function settingOf(
	compiled: Compiled,
	target: string,
	{evidenceOf, facts}: WorkloadInput,
): Setting {
	const {toolchain, headerBytes, isLean} = evidenceOf(compiled);
	return {toolchain, headerBytes, isLean, target, pool: facts.poolOf(compiled)};
}

/** The compiles that hold no instance, also those whose file is not generated yet. */
function otherJobs(input: WorkloadInput): Job[] {
	const {root, sources, commands, model} = input;
	const owned = new Set(sources.flatMap(source => source.commands));
	return commands
		.filter(command => !owned.has(command))
		.map(command => {
			const setting = settingOf(command, command.target, input);
			const job = fileJob('other', displayPath(root, command.file), setting, model);
			return Object.assign(job, {output: command.output});
		});
}

/** The timed files of a target give a better guess for its others, but still a guess. */
function withTypicalTimes(jobs: Job[]): Job[] {
	const timed = jobs.filter(job => job.basis !== 'guessed');
	if (timed.length === 0) return jobs;
	const mean = (measure: (job: Job) => number): number => sum(timed, measure) / timed.length;
	const guess = {basis: 'guessed', doubt: doubts.guessed} as const;
	const typical = {
		...guess,
		seconds: mean(job => job.seconds),
		cpuSeconds: mean(job => job.cpuSeconds),
		bytes: mean(job => job.bytes),
	};
	const withoutLean = {
		...guess,
		seconds: mean(job => (job.withoutLean ?? job).seconds),
		cpuSeconds: mean(job => (job.withoutLean ?? job).cpuSeconds),
	};
	return jobs.map(job =>
		job.basis === 'guessed'
			? {...job, ...typical, withoutLean: job.withoutLean && withoutLean}
			: job,
	);
}

type Identity = Pick<Family, 'key' | 'target' | 'swap'>;

function buildFamilies(input: WorkloadInput): Family[] {
	const {root, sources} = input;
	const flagKeys = new Map<Flags | undefined, string>();
	const identityOf = ({commands: [command], path: file, prologue}: BuiltSource): Identity => {
		// On a bare source tree, a directory stands for a target.
		const target = command?.target ?? path.dirname(displayPath(root, file));
		const flags = flagKeys.getOrInsertComputed(command?.flags, () =>
			digest(command?.flags.text ?? ''),
		);
		const swap = `${target} ${flags} ${path.extname(command?.file ?? '')}`;
		return {key: `${swap} ${prologue}`, target, swap};
	};
	const listName = listNamer(sources);
	const siblings = groupBy(sources, source => identityOf(source).key);
	return Array.from(siblings.values(), members =>
		buildFamily(identityOf(members[0]), members, listName, input),
	);
}

function buildFamily(
	identity: Identity,
	sources: NonEmpty<BuiltSource>,
	listName: ListNamer,
	input: WorkloadInput,
): Family {
	const {model, dropped, root} = input;
	const [first] = sources;
	const setting = settingOf(first.commands[0] ?? {file: first.path}, identity.target, input);
	const {itemOf, ...prices} = priceFamily(first, setting, model);
	const instances = sources.flatMap(source => source.instances);
	const family: Family = {
		...identity,
		...prices,
		pool: setting.pool,
		isMerged: first.format.standIn === 'none',
		sources,
		items: [],
		inactive: instances.filter(({id, isActive}) => !isActive && !dropped.has(id)),
		hasDropped: dropped.size > 0 && instances.some(({id}) => dropped.has(id)),
		whole: [],
		standIns: [],
		spare: fileJob('spare', 'spare shard', setting, model),
	};

	const priced = new Map<string, Item>();
	for (const source of sources) {
		const name = displayPath(root, source.path);
		const pricedItem = (instance: Instance): Item =>
			priced.getOrInsertComputed(instance.id, () =>
				itemOf(instance, source, listName(instance, source)),
			);
		for (const [index, piece] of piecesWithCommands(source).entries()) {
			const items = unique(piece.instances.filter(({isActive}) => isActive).map(pricedItem));
			const job = shardJob(family, items);
			job.kind = 'whole';
			job.name = source.pieces ? `${name} #${index}` : name;
			job.source = source;
			job.output = piece.command?.output;
			family.whole.push(job);
		}
		if (family.isMerged) continue;
		const hasCode = source.format.standIn === 'dispatcher' || source.standInHasCode;
		family.standIns.push(
			hasCode
				? fileJob('stand-in', name, setting, model)
				: {...family.spare, kind: 'stand-in', name},
		);
	}
	family.items = [...priced.values()].filter(item => !dropped.has(item.instance.id));
	return family;
}
