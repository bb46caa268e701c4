// Writes a project of many lists, for timing shard-tui itself: 21 instances a source, in sibling groups of three.
// Usage: npx tsx test/bench/generate.ts <directory> <sources>
import path from 'node:path';
import {range} from '../../source/support/collections.ts';
import {writeIfChanged} from '../../source/support/files.ts';

const [directory, count] = process.argv.slice(2);
const write = (file, text) => writeIfChanged(path.join(directory, file), text);
const sourcesPerTarget = 30;

write(
	'include/kernel.hpp',
	'#pragma once\n#include <tuple>\ntemplate <int...> struct S {};\ntemplate <int, class...> struct Kernel {};\ntemplate <class List> void add_device_operation_instances(int& out, List) { ++out; }\n',
);
const targets = range(Math.ceil(Number(count) / sourcesPerTarget)).map(target => {
	const files = range(sourcesPerTarget).map(index => {
		const [list, name] = [`list_${target}_${Math.floor(index / 3)}`, `op_${target}_${index}`];
		const rows = range(7).map(
			row =>
				`    Kernel<Use, ${range(20)
					.map(column => `S<${target}, ${row * column}, ${index - (index % 3)}>`)
					.join(',    ')}>`,
		);
		write(
			`include/${list}.hpp`,
			`#include "kernel.hpp"\ntemplate <int Use> using ${list} = std::tuple<\n${rows.join(',\n')}>;\n`,
		);
		const calls = range(3).map(
			call => `  add_device_operation_instances(out, ${list}<${3 * index + call}>{});`,
		);
		write(
			`src/${target}/${name}.cpp`,
			`#include "${list}.hpp"\nvoid add_${name}(int& out) {\n${calls.join('\n')}\n}\n`,
		);
		return `src/${target}/${name}.cpp`;
	});
	return `add_library(ops_${target} OBJECT ${files.join(' ')})`;
});
write(
	'CMakeLists.txt',
	`cmake_minimum_required(VERSION 3.20)\nproject(generated CXX)\nset(CMAKE_EXPORT_COMPILE_COMMANDS ON)\ninclude_directories(include)\n${targets.join('\n')}\n`,
);
