import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import * as fc from 'fast-check';
import {readableName, readTrace} from '../../source/build/trace.ts';
import {isTraceOf, Tracing} from '../../source/build/tracing.ts';
import {parseFlags} from '../../source/project/flags.ts';
import {makeProject, scratch} from '../helpers/project.ts';
import {testWith} from '../helpers/tools.ts';

const event = (name, ts, dur, detail) => ({ph: 'X', name, ts, dur, args: {detail}});
const trace = JSON.stringify({
	traceEvents: [
		event('InstantiateClass', 1.5e6, 1e6, 'ns::Inner<char>'),
		event('InstantiateClass', 1e6, 2e6, 'ns::Inner<int>'),
		event('InstantiateFunction', 0, 5e6, 'ns::Outer<ns::Inner<int>>::run<2>'),
		{ph: 'b', name: 'Source'},
		event('Frontend', 0, 6e6),
		event('Backend', 6e6, 3e6),
		event('Total Frontend', 0, 6e6),
	],
});

function reader(t) {
	const file = path.join(scratch(t), 'trace.json');
	return text => {
		fs.writeFileSync(file, text);
		return readTrace(file);
	};
}

test('a trace gives self and inclusive time by template, with recursion counted once', async t => {
	t.like(await reader(t)(trace), {
		frontEndSeconds: 6,
		backEndSeconds: 3,
		templates: {'ns::Inner': 2, 'ns::Outer::run': 3},
		inclusive: {'ns::Inner': 2, 'ns::Outer::run': 5},
	});
	t.is(readableName('a::operator<<<int> [a<1>]'), 'a::operator<<');
});

test('a damaged trace is read exactly when it is still JSON, and to the same totals', async t => {
	const read = reader(t);
	const outcomes = {read: 0, refused: 0};
	const edit = fc.record({
		at: fc.nat(trace.length),
		cut: fc.nat(2),
		text: fc.constantFrom('', '7', '"', '}', ']', ',', 'x', ' '),
	});
	await fc.assert(
		fc.property(edit, async ({at, cut, text}) => {
			const damaged = trace.slice(0, at) + text + trace.slice(at + cut);
			let events;
			try {
				events = JSON.parse(damaged).traceEvents ?? [];
			} catch {
				outcomes.refused++;
				await t.throwsAsync(read(damaged), undefined, damaged);
				return;
			}
			outcomes.read++;
			const frontEnd = events.find(
				({name, ph, ts}) => name === 'Frontend' && ph === 'X' && ts >= 0,
			);
			t.is((await read(damaged)).frontEndSeconds, (frontEnd?.dur ?? 0) / 1e6, damaged);
		}),
		{seed: 9, numRuns: 300},
	);
	t.true(outcomes.read > 30 && outcomes.refused > 30, JSON.stringify(outcomes));
});

test("an object's traces are known by the names that each compiler gives them", t => {
	const own = [
		'a.cpp.json',
		'a.cpp.o.json',
		'a.cpp-hip-amdgcn-amd-amdhsa-gfx90a.json',
		'a-hip-amdgcn-amd-amdhsa-gfx90a:xnack+.json',
		'a-cuda-nvptx64-nvidia-cuda-sm_80.json',
	];
	const others = ['a.json', 'a.cpp2.cpp.json', 'ab-hip-amdgcn-amd-amdhsa-gfx90a.json'];
	t.deepEqual(
		[...own, ...others].filter(name => isTraceOf('a.cpp.o', name)),
		own,
	);
});

function tracingOf(t, command, identity) {
	const directory = scratch(t);
	const compilers = new Map([['c++', identity]]);
	const flags = parseFlags(command, {directory, extension: '.cpp', compilers});
	return {directory, tracing: new Tracing({path: directory, compilers}, [{flags}])};
}

test('a corrupt trace costs only its own detail', async t => {
	const {directory, tracing} = tracingOf(t, 'c++', 'Clang 19.1.7');
	const compiles = Object.entries({good: trace, bad: trace.slice(0, 200)}).map(([stem, text]) => {
		const file = path.join(directory, `${stem}.cpp.json`);
		fs.writeFileSync(file, text);
		fs.utimesSync(file, new Date(), new Date(Date.now() + 1000));
		return {job: {items: []}, command: {output: `${stem}.cpp.o`}};
	});
	t.like((await tracing.collect(compiles)).totals, {frontEndSeconds: 6, unreadable: 1});
	tracing.close({hasServer: false});
});

test('TMPDIR moves only for an old clang, and then outlives a server that the build started', t => {
	const modern = tracingOf(t, 'c++ -x hip', 'Clang 19.1.7').tracing;
	t.is(modern.env.TMPDIR, undefined);
	modern.close({hasServer: true});
	for (const hasServer of [true, false]) {
		const {tracing} = tracingOf(t, 'c++ -x hip', 'Clang 15.0.6');
		const {TMPDIR} = tracing.env;
		t.teardown(() => fs.rmSync(TMPDIR, {recursive: true, force: true}));
		fs.writeFileSync(path.join(TMPDIR, 'a-gfx90a.json'), trace);
		tracing.close({hasServer});
		t.deepEqual(fs.existsSync(TMPDIR) && fs.readdirSync(TMPDIR), hasServer && []);
	}
});

testWith('nvcc')('nvcc with --threads is traced, one pass at a time', async t => {
	const project = makeProject(t, {
		'k.cu': 'template <int N> __global__ void k() {}\ntemplate __global__ void k<1>();\n',
	});
	const command =
		'nvcc --threads 2 -gencode arch=compute_80,code=sm_80 -gencode arch=compute_86,code=sm_86';
	const build = {path: project.root, compilers: new Map([['nvcc', 'NVIDIA 13.0.88']])};
	const context = {directory: project.root, extension: '.cu', compilers: build.compilers};
	const tracing = new Tracing(build, [{flags: parseFlags(command, context)}]);
	t.teardown(() => tracing.close({hasServer: false}));
	t.is(parseFlags(command, {...context, environment: tracing.env}).threads, 1);
	await project.exec('sh', ['-c', `${command} -c k.cu -o k.cu.o`], {env: tracing.env});
	const {totals} = await tracing.collect([{job: {items: []}, command: {output: 'k.cu.o'}}]);
	t.true('k' in totals.templates);
});
