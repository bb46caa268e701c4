import fs from 'node:fs';
import {sawOutdatedCopy, startLeanPass} from '../../../source/build/lean/pass.ts';
import {
	appendingClangOptions,
	withoutAppendedClangOptions,
} from '../../../source/project/clang-options.ts';
import {parseFlags} from '../../../source/project/flags.ts';
import {gpuFiles, hipOptions, kernels, user} from '../../helpers/gpu.ts';
import {makeProject} from '../../helpers/project.ts';
import {testWith} from '../../helpers/tools.ts';

const clangTest = testWith('clang++-19');
const compilers = new Map([['clang++-19', 'Clang 19.1.7']]);

/** A lean pass over one compile of each source, which the test runs in place of ninja. */
function leanProject(t, changes = {}, options = hipOptions, cache = new Map()) {
	const project = makeProject(t, {...gpuFiles, 'b.cpp': user('b'), ...changes});
	for (const name of Object.keys(project.snapshot())) fs.utimesSync(project.at(name), 1e9, 1e9);
	const context = {directory: project.root, extension: '.cpp', compilers};
	const flags = parseFlags(`clang++-19 -std=c++17 -Iinclude -cuid=fixed ${options}`, context);
	const commands = ['a', 'b'].map(name => {
		const file = project.at(`${name}.cpp`);
		return {file, spelledFile: file, output: `${name}.o`, target: 'gpu', flags};
	});
	const lean = startLeanPass({path: project.root, cache, compilers}, commands);
	async function compile(name, {isLean = true, extra = []} = {}) {
		const env = isLean ? appendingClangOptions(lean.clangOptions, {}) : {};
		const words = [...flags.words.slice(1), ...extra, '--cuda-host-only', '-c', `${name}.cpp`];
		const {all, failed} = await project.exec('clang++-19', words, {env, reject: false});
		const object = failed ? undefined : fs.readFileSync(project.at(`${name}.o`), 'latin1');
		return {message: all, object, wasLean: !all.includes('full host pass')};
	}
	return {project, lean, compile};
}

const running = (output, pass) => [{output, passes: {[pass]: {}}}];

clangTest('clang itself refuses a copy that is older than its header', async t => {
	const {project, lean, compile} = leanProject(t);
	lean.admit(['a.o']);
	t.true((await compile('a')).wasLean);
	project.edit('include/kernels.hpp', '__FILE__', '"saved"');
	t.true(sawOutdatedCopy(await compile('a')));
	lean.watch([]);
	t.true((await compile('a')).object.includes('saved'));
});

clangTest(
	'where warnings are off, an object from an outdated copy is found afterwards',
	async t => {
		const {project, lean, compile} = leanProject(t, {}, `${hipOptions} -w`);
		lean.admit(['a.o', 'b.o']);
		await compile('a');
		await project.exec('sleep', ['0.02']);
		project.edit('include/kernels.hpp', '__FILE__', '"saved"');
		await compile('b');
		t.deepEqual(lean.takeDoubtful(['a.o', 'b.o']), ['b.o']);
	},
);

clangTest('a save casts doubt on a running compile only once its host pass has begun', t => {
	const {project, lean} = leanProject(t);
	lean.admit(['a.o', 'b.o']);
	project.edit('include/kernels.hpp', '__FILE__', '"saved"');
	lean.watch([...running('a.o', 'gfx90a'), ...running('b.o', 'host')]);
	t.deepEqual(lean.takeDoubtful(['a.o', 'b.o']), ['b.o']);
});

clangTest('a hazard that appears during the build has its compile done again, plainly', async t => {
	const {project, lean, compile} = leanProject(t);
	lean.admit(['a.o', 'b.o']);
	project.write('b.cpp', user('b', '__managed__ int added;'));
	t.deepEqual(lean.takeDoubtful(['a.o', 'b.o']), ['b.o']);
	t.deepEqual([(await compile('a')).wasLean, (await compile('b')).wasLean], [true, false]);
	t.deepEqual(lean.takeDoubtful(['a.o', 'b.o']), []);
});

clangTest('a compile that was not expected becomes lean during its device pass', async t => {
	const {lean, compile} = leanProject(t);
	t.false((await compile('a')).wasLean);
	lean.watch(running('a.o', 'gfx90a'));
	t.true((await compile('a')).wasLean);
});

clangTest('a kernel macro that makes a host function under other flags keeps its body', async t => {
	const macro = '#ifdef ON_HOST\n#define KERNEL inline\n#else\n#define KERNEL __global__\n#endif\n';
	const header = `\uFEFF${macro}${kernels.replace('__global__', 'KERNEL')}`.replaceAll(
		'\n',
		'\r\n',
	);
	const {lean, compile} = leanProject(t, {'include/kernels.hpp': header});
	lean.admit(['a.o']);
	const onDevice = await compile('a');
	t.true(onDevice.wasLean);
	t.is(onDevice.object, (await compile('a', {isLean: false})).object);
	const onHost = await compile('a', {extra: ['-DON_HOST']});
	t.is(onHost.object, (await compile('a', {extra: ['-DON_HOST'], isLean: false})).object);
});

clangTest('CUDA under clang is lean too, with every warning an error', async t => {
	const strict =
		'-O2 -Weverything -Wno-c++98-compat -Wno-missing-prototypes -Wno-reserved-identifier';
	const options = `-x cuda --offload-arch=sm_80 -nogpuinc -nogpulib --cuda-path=none ${strict}`;
	const {lean, compile} = leanProject(t, {'b.cpp': user('b', '__managed__ int x;')}, options);
	lean.admit(['a.o', 'b.o']);
	const [plain, own] = [await compile('a', {isLean: false}), await compile('a')];
	const warnings = ({message}) => message.match(/\[-W.*\]/g) ?? [];
	t.deepEqual([plain.wasLean, own.wasLean], [false, true]);
	t.deepEqual(
		warnings(own).filter(name => !warnings(plain).includes(name)),
		[],
	);
	t.is(own.object, plain.object);
});

clangTest(
	"shard-tui's own steps in the build see the real files, and the user's edits",
	async t => {
		const {project, lean} = leanProject(t, {'own.cpp': '#include "kernels.hpp"\nOWN\n'});
		lean.admit(['a.o']);
		const inBuild = appendingClangOptions(lean.clangOptions, {
			CCC_OVERRIDE_OPTIONS: '+-DOWN=edited',
		});
		const words = [...hipOptions.split(' '), '-Iinclude', '--cuda-host-only', '-E', 'own.cpp'];
		const preprocess = async env => (await project.exec('clang++-19', words, {env})).stdout;
		t.regex(await preprocess(inBuild), /if constexpr[^]*edited/);
		const inStep = await preprocess({...inBuild, ...withoutAppendedClangOptions(inBuild)});
		t.regex(inStep, /edited/);
		t.notRegex(inStep, /if constexpr/);
	},
);

clangTest('there is no lean pass under sccache, or where objects record the command', t => {
	const sccache = new Map([['CMAKE_CXX_COMPILER_LAUNCHER', '/bin/sccache']]);
	t.is(leanProject(t, {}, hipOptions, sccache).lean, undefined);
	t.is(leanProject(t, {}, `${hipOptions} -frecord-command-line`).lean, undefined);
});
