import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {readableName, readTrace} from '../../source/build/trace.ts';
import {startTracing} from '../../source/build/tracing.ts';
import {buildTest, built, makeProject, scratch, slowKernel} from '../helpers/project.ts';

const name = 'a<b>|`c`*_.o';

/** An old build of one short job, then a build of three. Before version 6, the mtime is the end of the job. */
function logOf(version, reorder = lines => lines) {
	const line = (began, start, end, output) =>
		[
			start,
			end,
			BigInt(began + (version === 5 ? end : start)) * 1_000_000n,
			output,
			output.length.toString(16),
		].join('\t');
	const lines = [
		line(1.7e12, 0, 50, 'old.o'),
		line(1.8e12, 0, 2000, 'short.o'),
		line(1.8e12, 0, 6000, name),
		line(1.8e12, 6000, 7000, 'lib.a'),
	];
	return `# ninja log v${version}\n${reorder(lines).join('\n')}\n12\t13`;
}

for (const version of [5, 6, 7]) {
	test(`reports the last build of a reordered version ${version} log, in a directory that it never touched`, async t => {
		const project = makeProject(t, {'.ninja_log': logOf(version, lines => lines.toReversed())});
		const report = await project.json('report');
		t.like(report, {wallSeconds: 7, criticalPath: [name, 'lib.a'], idleSeconds: 5});
		t.deepEqual(Object.fromEntries(report.jobs.map(job => [job.output, job.weightedSeconds])), {
			'short.o': 1,
			[name]: 5,
			'lib.a': 1,
		});
		t.deepEqual(Object.keys(project.snapshot()), ['.ninja_log']);
	});
}

test('names stay text in Markdown and in a trace in the Trace Event Format', async t => {
	const project = makeProject(t, {'.ninja_log': logOf(5)});
	t.true(
		(await project.run('report', '--markdown', '--chrome-trace', 'trace.json')).stdout.includes(
			'| `` a<b>\\|`c`*_.o `` |',
		),
	);
	const {traceEvents} = JSON.parse(project.read('trace.json'));
	t.true(traceEvents.every(({ph, pid}) => 'XMC'.includes(ph) && Number.isInteger(pid)));
	t.like(
		traceEvents.find(event => event.name === name),
		{ph: 'X', ts: 0, dur: 6_000_000},
	);
});

test('a time budget fails the report and names the file', async t => {
	const project = makeProject(t, {'.ninja_log': logOf(5)});
	t.is((await project.attempt('report', '--max-time', '1m')).exitCode, 0);
	t.is((await project.attempt('report', '--max-time', '5s')).exitCode, 1);
	t.deepEqual((await project.json('report', '--max-time', '5s')).overBudget, [name]);
});

buildTest('a build is compared with an earlier one, and held to a memory budget', async t => {
	const project = await built(t, {'include/kernel.hpp': slowKernel});
	await project.run('build', '--shards', '3');
	t.regex(
		(await project.run('report', '--compare', '1')).stdout,
		/^Build 2: [^]*Against build 1\n.*\n.*wall time/,
	);
	t.is((await project.attempt('report', '--max-memory', '1K')).exitCode, 1);
});

const event = (kind, ts, dur, detail) => ({ph: 'X', name: kind, ts, dur, args: {detail}});
const trace = JSON.stringify({
	traceEvents: [
		event('InstantiateClass', 1e6, 2e6, 'ns::Inner<int>'),
		event('InstantiateFunction', 0, 5e6, 'ns::Outer<ns::Inner<int>>::run<2>'),
		{ph: 'b', name: 'Source'},
		event('Frontend', 0, 6e6),
		event('Backend', 6e6, 3e6),
		event('Total Frontend', 0, 6e6),
	],
});

test('a trace gives self time by template', async t => {
	const file = path.join(scratch(t), 'trace.json');
	fs.writeFileSync(file, trace);
	t.like(await readTrace(file), {
		frontEndSeconds: 6,
		backEndSeconds: 3,
		templates: {'ns::Inner': 2, 'ns::Outer::run': 3},
	});
	t.is(readableName('a::operator<<<int> [a<1>]'), 'a::operator<<');
});

test('a corrupt trace costs only its own detail', async t => {
	const directory = scratch(t);
	const compiles = ['good', 'bad'].map(stem => ({
		job: {items: []},
		command: {file: `${stem}.cpp`, output: `${stem}.cpp.o`, flags: {}},
	}));
	const tracing = startTracing({path: directory}, compiles);
	for (const [stem, text] of [
		['good', trace],
		['bad', trace.slice(0, 200)],
	]) {
		fs.writeFileSync(path.join(directory, `${stem}.cpp.json`), text);
		fs.utimesSync(
			path.join(directory, `${stem}.cpp.json`),
			new Date(),
			new Date(Date.now() + 1000),
		);
	}
	t.like((await tracing.collect(compiles)).totals, {frontEndSeconds: 6, unreadable: 1});
});
