import path from 'node:path';
import {findShardingCall, shardingFunction} from '../lists/modulo/cmake-call.ts';
import {applyEdits} from '../lists/scanner/code.ts';
import type {SourceTree} from '../lists/source-tree.ts';
import {UserError} from '../support/errors.ts';
import {displayPath, isInside} from '../support/files.ts';
import {lineEndOf} from '../support/text.ts';
import type {Draft} from './draft.ts';

/** `module` is the CMake file that defines the sharding function. */
type Sharding = {name: string; shards: number; module: string};

/** Where a CMakeLists.txt names a source. `code` is its text without comments. */
type Mention = {cmakeLists: string; code: string; start: number; spelling: string};

export function setShardCount(draft: Draft, tree: SourceTree, file: string, count: number): void {
	const call = findShardingCall(file, tree);
	if (!call?.shards) {
		const place = call ? `${call.cmakeLists}:${call.line}` : file;
		throw new UserError(
			`${place}: NUM_SHARDS is not a plain number.`,
			`Set it to ${count} by hand.`,
		);
	}
	const withCount = (line: string): string =>
		line.replace(/(?<=(?:\bNUM_SHARDS\s+|^\s*)"?)\d+/, String(count));
	const lines = draft.read(call.cmakeLists).split('\n');
	const edited = lines.map((line, index) => (index + 1 === call.line ? withCount(line) : line));
	draft.write(call.cmakeLists, edited.join('\n'));
}

/** The generated files take the source's place in its list, so the order of the list stays. */
export function listShardedSource(draft: Draft, root: string, file: string, how: Sharding): void {
	const mention = findMention(draft, root, file);
	const above = mention?.code.slice(0, mention.start) ?? '';
	const command = [...above.matchAll(/^([ \t]*)\w+[ \t]*\(/gm)].at(-1);
	if (!mention || !command) {
		throw new UserError(
			`No CMakeLists.txt above ${file} names it exactly once.`,
			'Leave it out of --only, or leave out --in-place.',
		);
	}

	const {cmakeLists, start, spelling} = mention;
	const [, indent] = command;
	const text = draft.read(cmakeLists);
	const lines = [...includeLines(above, root, how.module), ...callLines(spelling, how)];
	const call = lines.map(line => indent + line + lineEndOf(text)).join('');
	const edits = [
		{start: command.index, end: command.index, text: call},
		{start, end: start + spelling.length, text: `\${${how.name}_sources}`},
	];
	draft.write(cmakeLists, applyEdits(text, edits));
}

/** In the nearest CMakeLists.txt that names the file. Undefined where that one does so twice. */
function findMention(draft: Draft, root: string, file: string): Mention | undefined {
	for (const directory of directoriesAbove(file, root)) {
		const cmakeLists = path.join(directory, 'CMakeLists.txt');
		const code = draft.read(cmakeLists).replaceAll(/#.*/g, comment => ' '.repeat(comment.length));
		const name = RegExp.escape(displayPath(directory, file));
		const [first, second] = code.matchAll(
			new RegExp(String.raw`(?<=[\s(])"?${name}"?(?=[\s)])`, 'g'),
		);
		if (second) return undefined;
		if (first) return {cmakeLists, code, start: first.index, spelling: first[0]};
	}
	return undefined;
}

function directoriesAbove(file: string, root: string): string[] {
	const parent = path.dirname(file);
	return isInside(root, file) && parent !== file ? [parent, ...directoriesAbove(parent, root)] : [];
}

function includeLines(codeAbove: string, root: string, module: string): string[] {
	const name = RegExp.escape(path.parse(module).name);
	const isIncluded = new RegExp(String.raw`^include\s*\([^)]*${name}`, 'm').test(codeAbove);
	return isIncluded ? [] : [`include(\${PROJECT_SOURCE_DIR}/${displayPath(root, module)})`];
}

const callLines = (spelling: string, {name, shards}: Sharding): string[] => [
	`${shardingFunction}(`,
	`  INSTANCES_NAME ${name}`,
	`  TEMPLATE_FILE ${spelling.replace(/\.\w+(?="?$)/, '.in')}`,
	`  NUM_SHARDS ${shards}`,
	`  SRC_LIST ${name}_sources`,
	'  OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/generated)',
];
