import test from 'ava';
import {openReport} from '../../source/actions/report.ts';
import {asJson, asText} from '../../source/profile/exports.ts';
import {saveBuild} from '../../source/state/history.ts';
import {makeProject} from '../helpers/project.ts';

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
	test(`reports the last build of a reordered version ${version} log, in a directory that it never touched`, t => {
		const project = makeProject(t, {'.ninja_log': logOf(version, lines => lines.toReversed())});
		const report = asJson(openReport({build: project.root}).record);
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

const job = (output, seconds, rest = {}) => ({
	output,
	name: output,
	start: 0,
	seconds,
	peakBytes: 2 ** 30,
	...rest,
});

/** A directory whose history has these builds. */
function history(t, ...builds) {
	const {root} = makeProject(t, {'.ninja_log': '# ninja log v5\n'});
	const usual = {id: 0, startedAt: new Date().toISOString(), status: 'done', slots: 1, dropped: 0};
	for (const build of builds) {
		const wallSeconds = build.jobs[0].seconds;
		saveBuild(root, {...usual, wallSeconds, failures: [], memory: [], instances: [], ...build});
	}
	return request => {
		const {title, sections} = openReport({build: root}, request);
		return asText(title, sections(100), 100);
	};
}

test('a build is compared with the last one that succeeded', t => {
	const report = history(
		t,
		{jobs: [job('a.o', 10)]},
		{jobs: [job('a.o', 9)], status: 'failed'},
		{jobs: [job('a.o', 5)]},
	);
	t.regex(
		report({compare: true}),
		/^Build 3: [^]*Against build 1\n.*\n +10s +5\.0s +-50% +wall time/,
	);
	t.throws(() => report({id: 1, compare: true}), {message: /no earlier successful build/});
	t.notRegex(report({id: 1, comparesIfAble: true}), /Against/);
	t.regex(report({maxMemory: 2 ** 20}), /Over budget: 1\n.*\n.*1\.0 GB +a\.o/);
});

test('a failed build is not shown as a faster one', t => {
	const report = history(t, {jobs: [job('a.o', 10)]}, {jobs: [job('a.o', 9)], status: 'failed'});
	for (const text of [report({compare: true}), report({id: 1, compare: 2})]) {
		t.regex(text, /Build 2 failed, so the totals are not compared\n.*\n.*% +a\.o$/);
		t.notRegex(text, /wall time/);
	}
});

test('short template times are in milliseconds, beside inclusive time', t => {
	const times = {templates: {inner: 0.0042, outer: 0.031}, inclusive: {inner: 0.0042, outer: 2.5}};
	const trace = {frontEndSeconds: 3, backEndSeconds: 1, unreadable: 0, ...times};
	t.regex(
		history(t, {jobs: [job('a.o', 4)], trace})(),
		/self +inclusive +template\n +31ms +2\.5s +outer\n +4\.2ms +4\.2ms +inner/,
	);
});

test('a gain or a loss is called an estimate, and an error of the forecast is neither', t => {
	const lean = {compiles: 2, savedSeconds: 40, plain: []};
	const text = history(t, {
		jobs: [job('a.o', 10)],
		predictedSeconds: 50,
		baselineSeconds: 150,
		lean,
	})();
	t.regex(text, /Plain ninja would have taken about 30s, 3\.0x as long \(estimated\)/);
	const measured = {predictedSeconds: 2, baselineSeconds: 5, isBaselineMeasured: true};
	t.regex(history(t, {jobs: [job('a.o', 10)], ...measured})(), /about 5\.0s, 0\.5x as long/);
	t.regex(text, /Lean host pass in 2 compiles saved about 40s of CPU time \(estimated\)/);
});
