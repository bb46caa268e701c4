import path from 'node:path';
import {type Edge, pathsIn, readBuildFile} from '../../project/build-file.ts';
import {latestByOutput, readNinjaLog} from '../../project/ninja-log.ts';
import {unique} from '../../support/collections.ts';
import {displayPath, statOf} from '../../support/files.ts';
import {readNinjaDeps} from './ninja-deps.ts';

// Times pass through floating point in two units.
const rounding = 0.01;

/**
 * Tells by ninja's rule which outputs are out of date. `ninja -n` cannot: it stops at a CMake glob,
 * and takes every step that may leave its outputs alone for one that changes them.
 */
export class Freshness {
	readonly #buildPath: string;
	readonly #edges: Map<string, Edge>;
	readonly #recordedInputs: (output: string) => string[];
	readonly #logged: Map<string, {mtimeSeconds: number}>;
	readonly #times = new Map<string, number | undefined>();
	readonly #causes = new Map<Edge, string | undefined>();

	constructor(buildPath: string) {
		this.#buildPath = buildPath;
		this.#edges = readBuildFile(buildPath).edges;
		this.#recordedInputs = readNinjaDeps(buildPath);
		this.#logged = latestByOutput(readNinjaLog(buildPath)?.entries ?? []);
	}

	/** The file that is newer than this output or than what it is made from, or that is missing. */
	causeOf(output: string): string | undefined {
		const edge = this.#edgeOf(output);
		if (!edge || edge.rule === 'phony') return undefined;
		return this.#causes.getOrInsertComputed(edge, () => {
			// Ninja refuses a cycle; here it must only end.
			this.#causes.set(edge, undefined);
			return this.#findCause(edge);
		});
	}

	/** The links that use these objects, directly or through other links. */
	linksUsing(objects: string[]): Edge[] {
		const reached = new Set(objects);
		const links = unique(this.#edges.values())
			.filter(({rule}) => rule.includes('_LINKER__'))
			.map(edge => ({edge, inputs: inputsOf(edge).map(input => this.#edgeOf(input))}));
		const found = new Set<Edge>();
		for (let size = -1; size < found.size;) {
			size = found.size;
			for (const {edge, inputs} of links) {
				if (inputs.some(input => input && (found.has(input) || reached.has(input.output))))
					found.add(edge);
			}
		}

		return [...found];
	}

	/** Whether all that a step needs is there, so that it has either failed or not been asked for. */
	isReady(edge: Edge): boolean {
		return inputsOf(edge).every(input => this.causeOf(input) === undefined);
	}

	#findCause(edge: Edge): string | undefined {
		const written = this.#timeOf(edge.output);
		if (written === undefined) return edge.output;
		// A step that leaves its output alone is dated by the log.
		const logged = (this.#logged.get(edge.output)?.mtimeSeconds ?? 0) * 1000;
		const builtAt = Math.max(written, logged) + rounding;
		for (const input of [...inputsOf(edge), ...this.#recordedInputs(edge.output)]) {
			const time = this.#timeOf(input);
			const isGone = time === undefined && !this.#edgeOf(input);
			const cause = isGone || (time ?? 0) > builtAt ? input : this.#causeInMaker(input, edge);
			if (cause !== undefined) return cause;
		}

		return undefined;
	}

	/** A command without a real output runs every time, and says nothing about its users. */
	#causeInMaker(input: string, user: Edge): string | undefined {
		const cause = this.causeOf(input);
		const isAlwaysRun =
			cause === input && user.rule === 'CUSTOM_COMMAND' && !this.#edgeOf(input)?.target;
		return isAlwaysRun ? undefined : cause;
	}

	#edgeOf(name: string): Edge | undefined {
		return this.#edges.get(name) ?? this.#edges.get(displayPath(this.#buildPath, name));
	}

	#timeOf(name: string): number | undefined {
		return this.#times.getOrInsertComputed(
			name,
			() => statOf(path.resolve(this.#buildPath, name))?.mtimeMs,
		);
	}
}

/** Without those that only order it. */
function inputsOf({inputs, longList = ''}: Edge): string[] {
	const ordering = inputs.indexOf(' || ');
	const text = ordering < 0 ? inputs + longList : inputs.slice(0, ordering);
	return pathsIn(text.split(' || ', 1)[0] ?? '');
}
