import {unique} from '../support/collections.ts';
import {displayPath} from '../support/files.ts';
import {type BuildFile, type Edge, pathsIn, readBuildFile} from './build-file.ts';

/** A command that ninja runs. */
export type Step = {
	/** As ninja's log names it. */
	output: string;
	/** A nested step runs another build tool, which picks its own number of jobs. */
	kind: 'compile' | 'link' | 'custom' | 'nested';
	/** The CMake target of a compile or a link. */
	target: string | undefined;
	description: string;
	pool: string | undefined;
	/** The steps that must end before it starts. Steps that wait for the same ones share an array. */
	needs: readonly Step[];
	/** The steps on the longest path from it to the end. Ninja 1.12 starts the highest first. */
	chain: number;
};

export type BuildGraph = {
	/** What a clean build of the targets runs, each after the steps that it needs. */
	steps: Step[];
	/** The depth of each pool, by its name. */
	pools: ReadonlyMap<string, number>;
	/** The pool of any output of the build directory. */
	poolOf(output: string): string | undefined;
};

/** Without targets, the graph is that of plain `ninja`. */
export function readBuildGraph(buildPath: string, targets: string[] = []): BuildGraph {
	const file = readBuildFile(buildPath);
	const steps = collectSteps(file, buildPath, targets.length > 0 ? targets : file.defaults);
	measureChains(steps);
	return {steps, pools: file.pools, poolOf: output => file.edges.get(output)?.pool};
}

function collectSteps({edges}: BuildFile, buildPath: string, targets: string[]): Step[] {
	const steps: Step[] = [];
	const byEdge = new Map<Edge, readonly Step[]>();
	const byLongList = new Map<string, readonly Step[]>();

	function stepsMaking(names: string[]): Array<readonly Step[]> {
		const makers = names.flatMap(
			name => edges.get(name) ?? edges.get(displayPath(buildPath, name)) ?? [],
		);
		return unique(makers).map(edge => byEdge.getOrInsertComputed(edge, () => visit(edge)));
	}

	function visit(edge: Edge): readonly Step[] {
		// Ninja refuses a cycle; here it must only end.
		byEdge.set(edge, []);
		const {inputs, longList} = edge;
		const groups = stepsMaking(pathsIn(inputs));
		if (longList !== undefined)
			groups.push(
				byLongList.getOrInsertComputed(longList, () => union(stepsMaking(pathsIn(longList)))),
			);
		const needs = union(groups);
		if (edge.rule === 'phony') return needs;
		const {output, target, pool, description = output} = edge;
		const step = {output, kind: kindOf(edge), target, description, pool, needs, chain: 1};
		steps.push(step);
		return [step];
	}

	stepsMaking(targets);
	return steps;
}

function union(groups: Array<readonly Step[]>): readonly Step[] {
	const [first = [], ...others] = unique(groups).filter(group => group.length > 0);
	return others.length === 0 ? first : unique([first, ...others].flat());
}

const buildTool = /(?:^|[ /"])(?:cmake"? --build|(?:ninja|g?make|\$\$?\(MAKE\))"?(?: |$))/;

function kindOf({rule, command = ''}: Edge): Step['kind'] {
	if (rule.includes('_COMPILER__')) return 'compile';
	if (rule.includes('_LINKER__')) return 'link';
	return buildTool.test(command.replace(/^cd .*? && /, '')) ? 'nested' : 'custom';
}

function measureChains(steps: Step[]): void {
	for (const step of steps.toReversed()) {
		for (const needed of step.needs) needed.chain = Math.max(needed.chain, step.chain + 1);
	}
}
