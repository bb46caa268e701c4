import fs from 'node:fs';
import {anyArchitecture} from '../../model/architecture.ts';
import {unique} from '../../support/collections.ts';
import {isReadable, statOf} from '../../support/files.ts';
import {NotUnderstood} from '../scanner/code.ts';
import {type Generator, generatorOf, precisionsOfProblem} from './types.ts';

export type Logic = {
	generator: Generator;
	arch: string;
	precision: string;
	otherPrecisions: string[];
	solutions: number;
};

type Sections = {architecture?: string; problem?: string; solutions?: string};

const maximumBytes = 256 * 2 ** 20;
const headBytes = 2048;

const byteOrderMark = /^\xEF\xBB\xBF/;
const logicStart = /^(?:- \{?\s*MinimumRequiredVersion|MinimumRequiredVersion|ArchitectureName):/m;

/** Undefined for any other YAML file. */
export function readLogicFile(file: string): Logic | undefined {
	if (!isReadable(file) || !logicStart.test(readHead(file))) return undefined;
	if ((statOf(file)?.size ?? 0) > maximumBytes)
		throw new NotUnderstood(file, 1, 'the file is larger than the limit of 256 MB');

	const bytes = fs.readFileSync(file, 'latin1');
	const text = bytes.replace(byteOrderMark, '').replaceAll(/\r\n?/g, '\n');
	const {architecture, problem = '', solutions} = sectionsOf(text);
	const [precision, ...otherPrecisions] = unique(precisionsOfProblem(problem));
	if (!architecture || !solutions || !precision) {
		const reason = 'this logic file lacks its architecture, data type or solutions';
		throw new NotUnderstood(file, 1, reason);
	}
	return {
		generator: generatorOf(problem),
		arch: /gfx(?!000)\w+/.exec(architecture)?.[0] ?? anyArchitecture,
		precision,
		otherPrecisions,
		solutions: countItems(solutions),
	};
}

function readHead(file: string): string {
	const head = Buffer.alloc(headBytes);
	const descriptor = fs.openSync(file, 'r');
	try {
		const length = fs.readSync(descriptor, head);
		return head.toString('latin1', 0, length).replace(byteOrderMark, '');
	} finally {
		fs.closeSync(descriptor);
	}
}

/** Cuts the file at its top level by layout alone: parsing a large one as YAML takes seconds. */
function sectionsOf(text: string): Sections {
	const isList = logicStart.exec(text)?.[0].startsWith('- ');
	return isList ? sectionsOfList(text) : sectionsOfMap(text);
}

function sectionsOfList(text: string): Sections {
	const items = `\n${text}`.split('\n- ', 7).slice(1);
	const [_version, _schedule, architecture, _devices, problem, solutions] = items;
	return {architecture, problem, solutions: solutions && `\n  ${solutions}`};
}

function sectionsOfMap(text: string): Sections {
	const section = (name: string): string | undefined => {
		const start = text.search(new RegExp(`^${name}:`, 'm'));
		if (start < 0) return undefined;
		const [body] = text.slice(start + name.length + 1).split(/\n(?=[A-Za-z])/, 1);
		return body;
	};
	return {
		architecture: section('ArchitectureName'),
		problem: section('ProblemType'),
		solutions: section('Solutions'),
	};
}

/** The items of the outermost list, which are indented like the first. */
function countItems(block: string): number {
	const itemStart = /\n *- /.exec(block)?.[0];
	return itemStart ? block.split(itemStart).length - 1 : 0;
}
