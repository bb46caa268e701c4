import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {execa} from 'execa';
import {cli, repository, testWith} from './tools.ts';

export const buildTest = testWith('cmake', 'ninja', 'c++');

export const kernelHeader = `#pragma once
#include <cstdio>
#include <tuple>
namespace lib {
struct Out { int count; };
struct F16 { static constexpr int bits = 16; };
struct F32 { static constexpr int bits = 32; };
template <class Type, int Tile, int VectorWidth = 1> struct Kernel {
  static_assert(Tile > 0, "a tile cannot be empty");
  static void add(Out& out) { std::printf("%d/%d/%d ", Type::bits, Tile, VectorWidth); ++out.count; }
};
template <class... Rows> void add_device_operation_instances(Out& out, const std::tuple<Rows...>&) { (void)out; (Rows::add(out), ...); }
}
`;

/** Compiles for long enough that the sampler sees it. */
export const slowKernel = kernelHeader
	.replace(
		'static_assert(Tile > 0',
		'static constexpr int spin() { unsigned sum = 1; for (unsigned step = 0; step < 100000; ++step) sum = sum * 3 + step; return sum % 2 + 1; }\n  static_assert(Tile > 0',
	)
	.replace('++out.count', 'constexpr int spun = spin(); out.count += spun > 0');

export const listHeader = (
	rows = ['Kernel<T, 64, 4>', 'Kernel<T, 16>', 'Kernel<T, 32, 2>', 'Kernel<T, 128, 8>'],
) => `#include "kernel.hpp"
namespace lib {
template <class T> using tiles = std::tuple<
  ${rows.join(',\n  ')}>;
}
`;

export const listSource = (name, type) => `#include "tiles.hpp"
namespace lib {
void add_${name}(Out& out) {
  add_device_operation_instances(out, tiles<${type}>{});
}
}
`;

export const cmakeLists = (
	body = '',
	sources = 'src/op_f16.cpp src/op_f32.cpp src/other.cpp',
) => `cmake_minimum_required(VERSION 3.20)
project(sample CXX)
set(CMAKE_CXX_STANDARD 17)
include_directories(include)
add_library(ops STATIC ${sources})
add_executable(app main.cpp)
target_link_libraries(app ops)
${body}
`;

/** Two sibling files over one list of four rows, and a program that prints what they register. */
export const sample = {
	'CMakeLists.txt': cmakeLists(),
	'include/kernel.hpp': kernelHeader,
	'include/tiles.hpp': listHeader(),
	'src/op_f16.cpp': listSource('op_f16', 'F16'),
	'src/op_f32.cpp': listSource('op_f32', 'F32'),
	'src/other.cpp': 'int other() { return 1; }\n',
	'main.cpp':
		'#include "kernel.hpp"\nnamespace lib { void add_op_f16(Out&); void add_op_f32(Out&); }\nint main() { lib::Out out{}; lib::add_op_f16(out); lib::add_op_f32(out); }\n',
};

export const outputFor = (...rows) =>
	[16, 32].flatMap(bits => rows.map(row => `${bits}/${row} `)).join('');
export const sampleOutput = outputFor('64/4', '16/1', '32/2', '128/8');

/** The demo's CMake helpers, for projects that split their own sources. */
export const splitting = fs
	.readFileSync(path.join(repository, 'presets/demo/cmake/splitting.cmake'), 'utf8')
	.replaceAll('tilekit', 'lib');

export function scratch(t) {
	const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'st-')));
	t.teardown(() => fs.rmSync(directory, {recursive: true, force: true}));
	return directory;
}

export function makeProject(t, files = sample, name = 'project') {
	const root = path.join(scratch(t), name);
	const build = path.join(root, 'build');
	const at = file => path.resolve(root, file);
	const project = {
		root,
		build,
		at,
		env: {},
		ninjaProgram: 'ninja',
		read: file => fs.readFileSync(at(file), 'utf8'),
		write(file, content) {
			fs.mkdirSync(path.dirname(at(file)), {recursive: true});
			fs.writeFileSync(at(file), content);
		},
		edit: (file, from, to) => project.write(file, project.read(file).replace(from, to)),
		exec: (tool, arguments_ = [], options = {}) =>
			execa(tool, arguments_, {cwd: root, all: true, env: project.env, ...options}),
		/** Does not throw on a failure. */
		attempt: (...arguments_) =>
			project.exec(process.execPath, [cli, ...arguments_], {reject: false}),
		run: (...arguments_) => project.exec(process.execPath, [cli, ...arguments_]),
		json: async (...arguments_) =>
			JSON.parse((await project.attempt(...arguments_, '--json')).stdout),
		async configure(settings = [], cmake = 'cmake') {
			await project.exec(cmake, ['-G', 'Ninja', '-S', root, '-B', build, ...settings]);
			return project;
		},
		ninja: (...arguments_) => project.exec(project.ninjaProgram, ['-C', build, ...arguments_]),
		/** Runs plain ninja, and gives the names of the sources that it compiled. */
		compiled: async () =>
			Array.from(
				(await project.ninja()).stdout.matchAll(/Building \w+ object .*\/(.*)\.o$/gm),
				match => match[1],
			).sort(),
		output: async (program = 'app', ...arguments_) =>
			(await project.exec(path.join(build, program), arguments_)).stdout,
		generated: () => fs.readdirSync(path.join(build, 'shard-tui/sources')).sort(),
		/** Every file below a directory, with its bytes or with what `describe` gives. */
		snapshot: (directory = '.', describe = file => fs.readFileSync(file, 'latin1')) =>
			Object.fromEntries(
				fs
					.readdirSync(at(directory), {recursive: true})
					.filter(
						file =>
							!/^build(?:\/|$)/.test(file) && fs.statSync(path.join(at(directory), file)).isFile(),
					)
					.map(file => [file, describe(path.join(at(directory), file))]),
			),
	};
	for (const [file, content] of Object.entries(files)) project.write(file, content);
	return project;
}

export const configured = (t, changes = {}, settings = []) =>
	makeProject(t, {...sample, ...changes}).configure(settings);

export async function built(t, changes, settings) {
	const project = await configured(t, changes, settings);
	await project.run('build', '--shards', '2');
	return project;
}

/** A launcher that makes a compile wait for as long as the file `hold` exists, and leaves `held` while it does. */
export function holdCompiles(project) {
	project.write(
		'launcher.sh',
		`#!/bin/sh\n"$@" || exit\nwhile [ -e "${project.at('hold')}" ]; do touch "${project.at('held')}"; sleep 0.05; done\nfor word; do case "$word" in *.o) touch "$word";; esac; done\n`,
	);
	fs.chmodSync(project.at('launcher.sh'), 0o755);
	return [`-DCMAKE_CXX_COMPILER_LAUNCHER=${project.at('launcher.sh')}`];
}
