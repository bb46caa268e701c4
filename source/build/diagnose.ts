import path from 'node:path';
import {describeInstance} from '../lists/describe.ts';
import {tagInName, tagOf} from '../lists/symbols.ts';
import type {Instance} from '../model/instance.ts';
import type {Failure} from '../model/measurement.ts';
import type {Compile} from '../plan/types.ts';
import {statePaths} from '../state/paths.ts';
import {isInside, readTextIfPresent} from '../support/files.ts';

/** A failure, with the place in the user's own files to open. */
export type Diagnosis = Failure & {instance?: string; file?: string; line?: number};

type Place = {file: string; line: number; role: 'error' | 'note' | 'include'};

/** `file:12:3: error`, nvcc's `file(12): error`, and the lines that lead to them. */
const citation = /^(In file included from | +from )?(\S[^\n:]*?)(?::(\d+)[:,]|\((\d+)\):)(.*)/gm;

export function diagnose(failure: Failure, compiles: Compile[], buildPath: string): Diagnosis {
	const compile = compiles.find(({command}) => command.output === failure.output);
	const places = citedPlaces(failure.message, buildPath);
	const own = places.filter(({file}) => !isInside(statePaths(buildPath).directory, file));
	const instance = compile && blamedInstance(failure.message, places, compile);
	if (!instance) {
		const place = likeliest(own);
		return place ? {...failure, file: place.file, line: place.line} : failure;
	}
	// An instance that is a whole file has no line of its own.
	const inFile = isMerged(compile) ? own.filter(({file}) => file === instance.file) : [];
	const {file, line} = likeliest(inFile) ?? instance;
	return {...failure, instance: describeInstance(instance), file, line};
}

const isMerged = ({job}: Compile): boolean => job.family?.isMerged ?? false;

const likeliest = (places: Place[]): Place | undefined =>
	places.find(({role}) => role === 'error') ??
	places.find(({role}) => role === 'note') ??
	places[0];

function citedPlaces(message: string, buildPath: string): Place[] {
	return Array.from(
		message.matchAll(citation),
		([, lead, file = '', line, nvccLine, rest = '']) => ({
			file: path.resolve(buildPath, file),
			line: Number(line ?? nvccLine),
			role: lead === undefined ? roleOf(rest) : 'include',
		}),
	);
}

const roleOf = (text: string): Place['role'] =>
	/^[\d: ]*(?:fatal |catastrophic )?error\b/.test(text) ? 'error' : 'note';

/** By a cited line of the shard, a cited line of the user's file, or a name in a backtrace. */
function blamedInstance(message: string, places: Place[], compile: Compile): Instance | undefined {
	const instances = compile.job.items.map(({instance}) => instance);
	const generated = (readTextIfPresent(compile.command.file) ?? '').split('\n');
	const citedAt = ({file, line}: Place): Instance | undefined => {
		if (file !== compile.command.file) return undefined;
		const text = generated[line - 1] ?? '';
		return instances.find(instance => text.includes(instance.id) || text.includes(instance.text));
	};
	const writtenAt = ({file, line}: Place): Instance | undefined =>
		instances.find(
			instance => instance.file === file && (isMerged(compile) || instance.line === line),
		);
	const names = message.match(/shard_tui_\w{6}::.{20}/g) ?? [];
	const tags = new Set(names.map(name => tagInName(name)));
	return (
		places.map(citedAt).find(Boolean) ??
		instances.find(({id}) => tags.has(tagOf(id))) ??
		places.map(writtenAt).find(Boolean)
	);
}
