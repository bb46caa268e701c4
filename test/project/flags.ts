import test from 'ava';
import {parseFlags} from '../../source/project/flags.ts';
import {canBeLean} from '../../source/project/lean.ts';
import {detectMachine} from '../../source/project/machine.ts';
import {invokeSync, passesOf, preprocessorInvocation} from '../../source/project/run-compiler.ts';
import {hipOptions} from '../helpers/gpu.ts';
import {makeProject} from '../helpers/project.ts';
import {testWith} from '../helpers/tools.ts';

const compilers = new Map([
	['c++', 'Clang 19.1.7'],
	['clang++-19', 'Clang 19.1.7'],
	['new-clang', 'Clang 23.1.0'],
	['g++', 'GNU 12.2.0'],
	['nvcc', 'NVIDIA 13.0.88'],
]);

const flagsOf = (text, context = {}) =>
	parseFlags(text, {directory: '/b', extension: '.cpp', compilers, environment: {}, ...context});

test('a compiler is known by what CMake found, behind any launcher', t => {
	t.like(flagsOf('ccache c++ -O2 -std=gnu++2a'), {
		words: ['c++', '-O2', '-std=gnu++2a'],
		isClang: true,
		language: 'c++',
		devicePasses: 0,
		optimization: '-O2',
		standard: 2020,
	});
	t.like(flagsOf('g++'), {isClang: false, standard: 2017});
	t.like(flagsOf('/opt/bin/hipcc'), {isClang: true, language: 'hip', devicePasses: 1});
});

test('include directories are in the order of search, and forced includes are found in them', t => {
	const {root} = makeProject(t, {'inc/first.hpp': ''});
	const flags = flagsOf(
		'c++ -idirafter /late -isystem=/sys -Iinc -iquote "/a b" -include first.hpp' +
			' -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang /p.hxx',
		{directory: root},
	);
	t.like(flags, {
		includeDirectories: ['/a b', `${root}/inc`],
		systemIncludeDirectories: ['/sys', '/late'],
	});
	t.deepEqual(flags.forcedIncludes, [`${root}/inc/first.hpp`, '/p.hxx']);
	t.is(flags.spelledDirectories.get(`${root}/inc`), 'inc');
});

test('-D and -U take effect in their order', t => {
	const {definitions} = flagsOf('c++ -std=c++20 -UA -DA=x=1 -DB -U B -D C');
	t.deepEqual(Object.fromEntries(definitions), {__cplusplus: '202002', A: 'x=1', C: '1'});
});

test('--offload-jobs is parallel only where clang honours it', t => {
	const options = '-x hip --offload-arch=gfx90a,amdgcnspirv --offload-jobs=4';
	t.like(flagsOf(`c++ ${options}`), {devicePasses: 2, threads: 1});
	t.is(flagsOf(`new-clang ${options}`).threads, 4);
});

test('nvcc reads options from its environment too', t => {
	const environment = {
		NVCC_PREPEND_FLAGS: '-O1 -DA',
		NVCC_APPEND_FLAGS: '--threads 3 -arch=sm_90a',
	};
	const flags = flagsOf('nvcc -O3 -x cu --generate-code=arch=compute_80,code=[sm_80]', {
		environment,
	});
	t.like(flags, {architectures: ['80', '90a'], devicePasses: 2, threads: 3, optimization: '-O3'});
	t.is(flags.definitions.get('A'), '1');
});

testWith('nvcc')('all and all-major are as many passes as nvcc runs', t => {
	const [major, all] = ['all-major', 'all'].map(name => flagsOf(`nvcc -x cu -arch=${name}`));
	t.true(major.devicePasses > 3 && all.devicePasses > major.devicePasses);
});

test('only a clang GPU compile of C++17 or later, without debug information, can be lean', t => {
	const isLean = options => canBeLean(flagsOf(options));
	t.true(['c++ -x hip', 'c++ -x cuda -g -g0', 'c++ -x hip -std=c++20'].every(isLean));
	const plain = ['c++', 'nvcc -x cu', 'c++ -x hip -std=c++14', 'c++ -x hip -g'];
	t.deepEqual([...plain, 'c++ -x hip -include-pch p'].filter(isLean), []);
});

testWith('clang++-19')(
	'a source is preprocessed for each pass, without its precompiled header',
	t => {
		const {root} = makeProject(t, {'a.cpp': 'pass __amdgcn_processor__\n'});
		const command = `clang++-19 ${hipOptions} --offload-arch=gfx908 -include-pch missing.pch`;
		const flags = flagsOf(command, {directory: root});
		const expansions = passesOf(flags).map(pass => {
			const {stdout} = invokeSync(preprocessorInvocation(flags, 'a.cpp', {pass}));
			return stdout.match(/^pass .*/gm).join();
		});
		t.deepEqual(expansions.slice(1), ['pass "gfx90a"', 'pass "gfx908"']);
		t.notRegex(expansions[0], /,/);
	},
);

test('memory.high limits memory as memory.max does', t => {
	const {root} = makeProject(t, {
		'proc/self/cgroup': '0::/job\n',
		'sys/fs/cgroup/job/memory.max': 'max\n',
		'sys/fs/cgroup/memory.high': '3000\n',
	});
	t.is(detectMachine(root).memory, 3000);
});
