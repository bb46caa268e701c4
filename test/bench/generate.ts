// Writes a project of many lists, for timing shard-tui itself: 21 instances a source, in sibling
// groups of three, with names as long as a real library's. 1,020 sources have about CK's instances.
// Usage: node test/bench/generate.ts <directory> <sources>
import path from 'node:path';
import {range} from '../../source/support/collections.ts';
import {writeIfChanged} from '../../source/support/files.ts';

const [directory, count] = process.argv.slice(2);
const sourcesPerTarget = 30;
const parameters = range(20).map(column => `class BlockTransferClusterLengths${column}`);
const write = (file, ...lines) =>
	writeIfChanged(path.join(directory, file), `${lines.join('\n')}\n`);

write(
	'include/kernel.hpp',
	'#pragma once',
	'#include <tuple>',
	'template <int...> struct S {};',
	`template <int Use, ${parameters.join(', ')}> struct Kernel {`,
	'  static void add(int& out) { ++out; }',
	'};',
	'template <class... Rows>',
	'void add_device_operation_instances(int& out, const std::tuple<Rows...>&) { (Rows::add(out), ...); }',
);
write(
	'CMakeLists.txt',
	'cmake_minimum_required(VERSION 3.20)',
	'project(generated CXX)',
	'set(CMAKE_CXX_STANDARD 17)',
	'set(CMAKE_EXPORT_COMPILE_COMMANDS ON)',
	'include_directories(include)',
	...range(Math.ceil(Number(count) / sourcesPerTarget)).map(writeTarget),
);

function writeTarget(target) {
	const files = range(sourcesPerTarget).map(index => writeSource(target, index));
	return `add_library(device_grouped_convolution_kind${target}_forward_instance OBJECT ${files.join(' ')})`;
}

function writeSource(target, index) {
	const group = Math.floor(index / 3);
	const list = `device_grouped_convolution_kind${target}_forward_tiled_${group}_row_major_instances`;
	const name = `device_grouped_convolution_kind${target}_forward_${index}_instance`;
	const rowOf = row => parameters.map((_, column) => `S<${target}, ${row * column}, ${group}>`);
	write(
		`include/${list}.hpp`,
		'#include "kernel.hpp"',
		`template <int Use> using ${list} = std::tuple<`,
		`${range(7)
			.map(row => `    Kernel<Use, ${rowOf(row).join(',    ')}>`)
			.join(',\n')}>;`,
	);
	write(
		`src/${target}/${name}.cpp`,
		`#include "${list}.hpp"`,
		`void add_${name}(int& out) {`,
		...range(3).map(
			call => `  add_device_operation_instances(out, ${list}<${3 * index + call}>{});`,
		),
		'}',
	);
	return `src/${target}/${name}.cpp`;
}
