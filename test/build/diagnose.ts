import test from 'ava';
import {diagnose} from '../../source/build/diagnose.ts';
import {NinjaOutput} from '../../source/build/ninja-output.ts';
import {ranOutOfMemory} from '../../source/build/out-of-memory.ts';
import {passOf} from '../../source/build/passes.ts';

function failureOf(said, heading = 'FAILED: a.o ') {
	const output = new NinjaOutput();
	const lines = ['[1/2] Building a.o', heading, 'c++ -DKilled -c a.cpp', ...said];
	for (const line of [...lines, 'ninja: build stopped: subcommand failed.']) output.read(line);
	return output.failures[0];
}

test("a tool's own report of a kill or a failed allocation is out of memory", t => {
	const reports = [
		'c++: fatal error: Killed signal terminated program cc1plus',
		'clang++-19: error: unable to execute command: Killed',
		'clang++: error: clang frontend command failed with exit code 137 (use -v to see invocation)',
		'Killed',
		'/bin/sh: line 1:  4242 Killed                  c++ -c a.cpp',
		"nvcc error   : 'cicc' died due to signal 9 (Kill signal)",
		'LLVM ERROR: out of memory',
		'cc1plus: out of memory allocating 65536 bytes after a total of 1024 bytes',
		'virtual memory exhausted: Cannot allocate memory',
		"terminate called after throwing an instance of 'std::bad_alloc'",
	];
	t.deepEqual(
		reports.filter(line => !ranOutOfMemory(failureOf([line]))),
		[],
	);
	t.true(ranOutOfMemory(failureOf(['a warning'], 'FAILED: [code=137] a.o ')));
	t.true(ranOutOfMemory(failureOf([])));
});

test('a diagnostic that quotes those words is not', t => {
	const diagnostics = [
		"a.cpp:3:9: error: no matching function for call to 'std::bad_alloc::bad_alloc(int)'",
		'    3 |   throw std::bad_alloc(1); // out of memory',
		'a.cpp:1:2: error: #error Killed: out of memory',
		'  puts("Killed");',
	];
	t.deepEqual(
		diagnostics.filter(line => ranOutOfMemory(failureOf([line]))),
		[],
	);
	t.false(ranOutOfMemory(failureOf([], 'FAILED: [code=1] a.o ')));
	t.false(ranOutOfMemory(failureOf([], 'FAILED: generated.h ')));
});

test("a failure is placed at the error in the user's own files", t => {
	const placeOf = (...said) => {
		const {file, line} = diagnose(failureOf(said), [], '/p (1)/build');
		return `${file}:${line}`;
	};
	const shard = '/p (1)/build/shard-tui/sources/shard0.cpp';
	t.is(
		placeOf(
			`In file included from /p (1)/a.cpp:2,`,
			`                 from ${shard}:4:`,
			'/p (1)/k.hpp:5:1: warning: unused',
			'../k.hpp:7:3: error: expected a type',
		),
		'/p (1)/k.hpp:7',
	);
	t.is(placeOf(`${shard}(9): warning #1: x`, '/p (1)/k.cuh(12): error: y'), '/p (1)/k.cuh:12');
});

test('each compiler process counts for the pass that it runs', t => {
	const passes = {
		'clang -cc1 -triple amdgcn-amd-amdhsa -aux-target-cpu x86-64 -fcuda-is-device -target-cpu gfx90a':
			'gfx90a',
		'clang -cc1 -triple spirv64-amd-amdhsa -fcuda-is-device': 'amdgcnspirv',
		'clang -cc1 -triple x86_64-pc-linux-gnu -target-cpu x86-64': 'host',
		'/llvm/bin/ld.lld -m elf64_amdgpu -plugin-opt=mcpu=gfx942 -o a.img': 'gfx942',
		'lld -flavor gnu -plugin-opt=mcpu=gfx90a': 'gfx90a',
		'cicc --c++17 -arch compute_80 -m64': 'sm_80',
		'ptxas -arch=sm_90a -m64': 'sm_90a',
		'ptxas -m64 --gpu-name sm_70': 'sm_70',
		'ld.lld -plugin-opt=mcpu=x86-64 -o app': undefined,
		'cc1plus -E a.cpp': undefined,
	};
	for (const [command, pass] of Object.entries(passes))
		t.is(passOf(command.split(' ')), pass, command);
});
