import path from 'node:path';
import {mergedFormat} from '../../source/lists/merged/format.ts';
import {Preprocessor} from '../../source/lists/preprocessor/preprocessor.ts';
import {SourceTree} from '../../source/lists/source-tree.ts';
import {parseFlags} from '../../source/project/flags.ts';
import {makeProject} from './project.ts';

export const numbers = [1, 2, 3, 4];

/** It has no include guard, as many headers of instance files have none. */
const commonHeader = `extern "C" int printf(const char*, ...);
template <int N> struct Tile { static constexpr int size = N; };
template <class Shape> void show() { printf("%d ", Shape::size); }
`;

/** Four files made by `member`, which each define `run_N`, and a program that calls those. */
export function familyFiles({header = '', member, lead = '#include "k.hpp"\n', files = {}}) {
	const prototypes = numbers.map(n => `void run_${n}();`).join(' ');
	return {
		'k.hpp': `${commonHeader}${header}\n`,
		'main.cpp': `${prototypes}\nint main() { ${numbers.map(n => `run_${n}();`).join(' ')} }\n`,
		...Object.fromEntries(numbers.map(n => [`op_${n}.cpp`, `${lead}${member(n)}\n`])),
		...files,
	};
}

/** Reads the files as those of one target, without CMake. */
export async function readFamily(t, files, command = 'c++ -std=c++17 -O2 -Wall -Werror') {
	const project = makeProject(t, {...files, 'build/CMakeCache.txt': ''});
	const compiled = Object.keys(files).filter(name => name.endsWith('.cpp'));
	const flags = parseFlags(command, {
		directory: project.build,
		extension: '.cpp',
		compilers: new Map(),
	});
	const read = preprocessor => {
		const shared = {tree: new SourceTree(project.root), flags, preprocessor, registrars: []};
		const leftovers = compiled.map(project.at).map(file => ({
			path: file,
			target: 'ops',
			isSwapped: false,
			context: {...shared, commands: [{file, spelledFile: file}]},
		}));
		return mergedFormat.readTogether(leftovers);
	};
	let preprocessor = new Preprocessor();
	let result = read(preprocessor);
	while (preprocessor.hasWork({})) {
		await preprocessor.run({});
		preprocessor = new Preprocessor(undefined, preprocessor);
		result = read(preprocessor);
	}
	const {sources: merged, skipped} = result;
	const names = merged.map(source => path.basename(source.path));

	const [tool, ...options] = flags.words;
	const compile = (...inputs) => project.exec(tool, [...options, ...inputs], {reject: false});
	const writeShard = () => {
		const parts = merged.map(source => ({source, instances: source.instances}));
		const context = {directory: project.build, dropped: new Set()};
		project.write('build/shard.cpp', merged[0].renderShard(parts, context));
		return project.at('build/shard.cpp');
	};
	/** What the program prints, and the symbols that it must have. */
	const observe = async inputs => {
		const {failed, all} = await compile(...inputs, '-o', 'build/app');
		t.false(failed, all);
		const {stdout: symbols} = await project.exec('nm', ['--extern-only', 'build/app']);
		return {output: await project.output(), symbols: symbols.match(/(?<= T )\S+/g)};
	};
	return {
		merged,
		names,
		skipped,
		compile,
		writeShard,
		observePlain: () => observe(compiled.map(project.at)),
		observeMerged: () =>
			observe([writeShard(), ...compiled.filter(name => !names.includes(name)).map(project.at)]),
	};
}
