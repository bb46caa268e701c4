import test from 'ava';
import * as fc from 'fast-check';
import {lastBuild} from '../../source/project/last-build.ts';
import {parseNinjaLog} from '../../source/project/ninja-log.ts';
import {parseNinjaVersion} from '../../source/project/ninja-version.ts';
import {makeProject} from '../helpers/project.ts';
import {testWith} from '../helpers/tools.ts';

/** `began` is when that ninja started, or 0 for a step that left no file. */
const line = (began, start, end, output, hash = `${start}${output.length}`) =>
	[start, end, began && BigInt(began + end) * 1_000_000n, output, hash].join('\t');

const lastOutputs = lines =>
	lastBuild(parseNinjaLog(`# ninja log v5\n${lines.join('\n')}\n`, 'log')).map(
		({output}) => output,
	);

const [old, now] = [1.7e12, 1.8e12];

test('a step that left no file belongs to the build that logged it', t => {
	const first = [line(0, 0, 40, 'gone'), line(old, 1, 50, 'old.o')];
	const second = [line(now, 0, 100, 'a.o'), line(0, 1, 4000, 'step'), line(now, 4000, 4100, 'lib')];
	t.deepEqual(lastOutputs([...first, ...second]), ['a.o', 'step', 'lib']);
	t.deepEqual(lastOutputs([...second, line(0, 0, 4050, 'step')]), ['step']);
	t.deepEqual(lastOutputs(second.toReversed()), ['a.o', 'step', 'lib']);
});

test('in a log with no mtimes, a new build starts where the end time falls', t => {
	const twoOutputs = [line(0, 5, 30, 'b', 'f'), line(0, 5, 30, 'b.map', 'f')];
	const log = [line(0, 300, 400, 'earlier'), '# a comment', line(0, 0, 20, 'a'), ...twoOutputs];
	t.deepEqual(lastOutputs(log), ['a', 'b']);
});

test('a damaged line costs only its own entry', async t => {
	const outputs = ['a.o', 'b.o', 'c.o', 'd.o'];
	const lines = outputs.map((output, index) => line(now, index * 10, index * 10 + 9, output));
	const junk = fc.constantFrom('', '\t', '-', 'x', '\0', ' ');
	await fc.assert(
		fc.property(fc.nat(3), fc.nat(25), junk, (index, length, text) => {
			const damaged = lines.with(index, lines[index].slice(0, length) + text);
			t.deepEqual(lastOutputs(damaged), outputs.toSpliced(index, 1));
		}),
		{seed: 5, numRuns: 100},
	);
});

test('each ninja keeps only the logs that it can read', t => {
	const kept = release => [5, 6, 7].filter(parseNinjaVersion(release).keepsLog);
	t.deepEqual(['1.11.1', '1.12.0', '1.13.2.git'].map(kept), [[5, 6], [6], [7]]);
});

testWith('ninja')('the installed ninja agrees about a log of version 6', async t => {
	const project = makeProject(t, {
		'build/build.ninja': 'rule make\n  command = touch $out\nbuild made: make\n',
	});
	await project.ninja();
	project.edit('build/.ninja_log', /v\d/, 'v6');
	const {keepsLog} = parseNinjaVersion((await project.exec('ninja', ['--version'])).stdout);
	t.is(/no work to do/.test((await project.ninja()).stdout), keepsLog(6));
});
