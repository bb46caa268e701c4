import path from 'node:path';
import {Preprocessor} from '../../source/lists/preprocessor/preprocessor.ts';
import {SourceTree} from '../../source/lists/source-tree.ts';
import {readSources, readSourcesFully} from '../../source/lists/sources.ts';
import {defaultConventions} from '../../source/model/choices.ts';
import {parseFlags} from '../../source/project/flags.ts';
import {makeProject} from './project.ts';

export const header = `#pragma once
extern "C" int printf(const char*, ...);
template <int N> int f() { return N; }
#define MAKE(N) template int f<N>()
#define BOTH(N) MAKE(N); MAKE(N + 100)
`;

/** Sources with compile commands but no CMake. Every .cpp but main.cpp is in the library. */
export function library(t, files, command = 'c++ -std=c++17', name = 'project') {
	const project = makeProject(t, {'k.hpp': header, ...files}, name);
	const {root, at} = project;
	const flags = parseFlags(command, {directory: root, extension: '.cpp', compilers: new Map()});
	const paths = Object.keys(files)
		.filter(file => file.endsWith('.cpp') && file !== 'main.cpp')
		.map(at);
	const commands = paths.map(file => ({
		file,
		spelledFile: file,
		output: `${file}.o`,
		target: 'k',
		flags,
	}));
	const cacheDirectory = at('build/shard-tui/cache');
	const options = () => ({tree: new SourceTree(root), conventions: defaultConventions, commands});
	const compile = arguments_ =>
		project.exec(flags.words[0], [...flags.words.slice(1), ...arguments_], {
			env: {HIP_PLATFORM: 'amd'},
		});

	async function link(directory, sources) {
		const shared = at(`${directory}/libk.so`);
		project.write(`${directory}/keep`, '');
		await compile(['-shared', '-fPIC', '-Wl,-z,defs', ...sources, '-o', shared]);
		const {stdout: all} = await project.exec('nm', ['-C', shared]);
		const {stdout: exported} = await project.exec('nm', ['-DCj', '--defined-only', shared]);
		if ('main.cpp' in files) await compile([at('main.cpp'), shared, '-o', at(`${directory}/app`)]);
		const run = 'main.cpp' in files ? await project.exec(at(`${directory}/app`)) : undefined;
		const markers = all.match(/(?<=shard_tui_has_)\w+/g) ?? [];
		return {exported: exported.split('\n').sort(), output: run?.stdout, markers: markers.sort()};
	}

	return {
		...project,
		paths,
		cacheDirectory,
		compile,
		link,
		look: () => readSources(paths, {...options(), preprocessor: new Preprocessor(cacheDirectory)}),
		readFully: extra => readSourcesFully(paths, {...options(), cacheDirectory, ...extra}),
	};
}

const context = {directory: '/unused', dropped: new Set()};

/** The stand-ins, and `count` shards for each prologue, to which the instances are dealt in turn. */
export function render(sources, count) {
	const files = {};
	for (const source of sources) {
		const name = path.parse(source.path).name;
		files[`${name}.stand-in.cpp`] = source.renderStandIn(context);
		const family = sources.filter(other => other.prologue === source.prologue);
		if (family[0] !== source) continue;
		for (let shard = 0; shard < count; shard++) {
			const parts = family
				.map(member => ({
					source: member,
					instances: member.instances.filter(({index}) => index % count === shard),
				}))
				.filter(({instances}) => instances.length > 0);
			if (parts.length > 0) files[`${name}.${shard}.cpp`] = source.renderShard(parts, context);
		}
	}
	return files;
}

export function writeShards(project, sources, count = 2) {
	return Object.entries(render(sources, count)).map(([name, text]) => {
		project.write(`sharded/${name}`, text);
		return project.at(`sharded/${name}`);
	});
}

/** Builds the library both ways. Every source must be split, and every instance built once. */
export async function assertSame(t, project, count = 2) {
	const {sources, skipped} = await project.readFully();
	t.deepEqual(skipped, []);
	t.deepEqual(
		sources.map(source => source.path),
		project.paths,
	);
	const plain = await project.link('plain', project.paths);
	const sharded = await project.link('sharded', writeShards(project, sources, count));
	const markers = sources.flatMap(source => source.instances.map(({id}) => id)).sort();
	t.deepEqual(sharded, {...plain, markers});
	return {sources, output: plain.output};
}

export const countsOf = sources =>
	Object.fromEntries(
		sources.map(({path: file, instances}) => [path.parse(file).name, instances.length]),
	);
