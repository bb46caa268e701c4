import path from 'node:path';
import {isFile} from '../support/files.ts';
import {type Line, readLines} from './build-file-lines.ts';

/** A build statement of the ninja file that CMake wrote. */
export type Edge = {
	/** The first one, by which ninja's log names the edge. */
	output: string;
	rule: string;
	/** As written, since most are never needed. `pathsIn` reads them. */
	inputs: string;
	/** The rest of a long list of inputs, which many edges may share. */
	longList: string | undefined;
	/** The CMake target of a compile or a link. */
	target: string | undefined;
	pool?: string;
	command?: string;
	description?: string;
};

export type BuildFile = {
	/** By each of their outputs, in the order of the file. */
	edges: Map<string, Edge>;
	/** The depth of each pool. */
	pools: Map<string, number>;
	defaults: string[];
};

const variablesKept = {pool: 'pool', COMMAND: 'command', DESC: 'description'} as const;

/** Reads build.ninja without running ninja, which takes many seconds to load a large one. */
export function readBuildFile(buildPath: string): BuildFile {
	const found: BuildFile = {edges: new Map(), pools: new Map([['console', 1]]), defaults: []};
	let target: string | undefined;
	let edge: Edge | undefined;
	let pool: string | undefined;

	function readFile(name: string): void {
		const file = path.resolve(buildPath, name);
		if (isFile(file)) readLines(file, readLine);
	}

	function readLine({text, longList}: Line): void {
		if (text.startsWith('  ')) return readVariable(text);
		if (text === '') return;
		[edge, pool] = [undefined, undefined];
		const [keyword] = text.slice(0, 10).split(' ');
		const rest = text.slice(`${keyword} `.length);
		if (keyword === 'build') edge = addEdge(found.edges, rest, longList, target);
		else if (keyword === '#')
			target = /^\w+ build statements for \w+ target (.+)/.exec(rest)?.[1] ?? target;
		else if (keyword === 'pool') pool = rest;
		else if (keyword === 'default') found.defaults.push(...pathsIn(rest));
		else if (keyword === 'include' || keyword === 'subninja') pathsIn(rest).forEach(readFile);
	}

	function readVariable(text: string): void {
		const [prefix, name] = /^ {2}(pool|depth|COMMAND|DESC) = /.exec(text) ?? [];
		if (prefix === undefined) return;
		const value = text.slice(prefix.length);
		if (pool !== undefined && name === 'depth') found.pools.set(pool, Number(value));
		else if (edge && (name === 'pool' || name === 'COMMAND' || name === 'DESC'))
			edge[variablesKept[name]] = value;
	}

	readFile('build.ninja');
	return found;
}

function addEdge(
	edges: Map<string, Edge>,
	statement: string,
	longList: string | undefined,
	target: string | undefined,
): Edge {
	const colon = statement.search(/(?<!\$): /);
	const outputs = pathsIn(statement.slice(0, colon));
	const [rule = ''] = statement.slice(colon + 2).split(' ', 1);
	const edge = {
		output: outputs[0] ?? '',
		rule,
		inputs: statement.slice(colon + 2 + rule.length),
		longList,
		target: /_(?:COMPILER|LINKER)__/.test(rule) ? target : undefined,
	};
	for (const output of outputs) edges.set(output, edge);
	return edge;
}

/** Leaves out the absolute second name that CMake gives to generated files. */
export function pathsIn(text: string): string[] {
	if (!text.includes('$')) return text.split(' ').filter(isPath);
	const words = text.match(/(?:\$.|[^ $])+/g) ?? [];
	return words
		.filter(word => isPath(word) && !word.startsWith('${'))
		.map(word => (word.includes('$') ? word.replaceAll(/\$([ :$])/g, '$1') : word));
}

const isPath = (word: string): boolean => word !== '' && word !== '|' && word !== '||';
