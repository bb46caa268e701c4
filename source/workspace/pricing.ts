import {CostModel} from '../cost/model.ts';
import {type Dropped, findDropped} from '../lists/dropped.ts';
import type {Choices} from '../model/choices.ts';
import type {Flags} from '../model/compile.ts';
import type {Workload} from '../plan/types.ts';
import {type BuildFacts, buildWorkload, type Compiled} from '../plan/workload.ts';
import {canBeLean} from '../project/lean.ts';
import {latestByOutput, readNinjaLog} from '../project/ninja-log.ts';
import type {KnownCosts} from '../state/costs.ts';
import {buildFileBytes, noFacts, readBuildFacts} from './build-facts.ts';
import {loadCosts} from './costs.ts';
import {type EvidenceReader, evidenceReader} from './evidence.ts';
import {isNarrowed, type Project} from './load.ts';

/** What is known about a project's build, whatever is chosen. */
export type Knowledge = {costs: KnownCosts; facts: BuildFacts; evidenceOf: EvidenceReader};

export function gatherKnowledge(project: Project, choices: Choices): Knowledge {
	const {root, build, currentCommands: commands} = project;
	const log = latestByOutput((build && readNinjaLog(build.path)?.entries) ?? []);
	return {
		costs: loadCosts(project, log),
		facts: build
			? readBuildFacts({build, commands, log, isNarrowed: isNarrowed(choices)})
			: noFacts,
		evidenceOf: evidenceReader(root, build),
	};
}

export type Priced = {dropped: Dropped; workload: Workload};

export function price(project: Project, choices: Choices, knowledge: Knowledge): Priced {
	const {root, sources, originalCommands: commands, settings} = project;
	const dropped = findDropped(sources, choices, settings.conventions.generic);
	const leanFlags = new Map<Flags, boolean>();

	function evidenceOf(compiled: Compiled) {
		const {flags} = compiled;
		const {toolchain, headerBytes} = knowledge.evidenceOf(compiled);
		const devicePasses = toolchain.devicePasses > 0 && choices.arch?.length;
		const mayBeLean = flags !== undefined && choices.lean !== false;
		return {
			toolchain: devicePasses ? {...toolchain, devicePasses} : toolchain,
			headerBytes,
			isLean: mayBeLean && leanFlags.getOrInsertComputed(flags, () => canBeLean(flags)),
		};
	}

	const {costs, facts} = knowledge;
	const model = new CostModel(costs.table);
	return {
		dropped,
		workload: buildWorkload({
			root,
			sources,
			commands,
			dropped: dropped.ids,
			model,
			facts,
			evidenceOf,
		}),
	};
}

/** CMake's time grows with the number of compiles, and with the size of the file that it writes. */
const reconfigure = {seconds: 0.2, secondsPerCompile: 0.004, secondsPerByte: 7.5e-9};

export function reconfigureSeconds(
	project: Pick<Project, 'stored' | 'build' | 'buildPath' | 'currentCommands'>,
): number {
	const {stored, build, buildPath, currentCommands} = project;
	if (!build) return 0;
	return (
		stored?.reconfigureSeconds ??
		reconfigure.seconds +
			reconfigure.secondsPerCompile * currentCommands.length +
			reconfigure.secondsPerByte * buildFileBytes(buildPath)
	);
}
