// The memory of shard-tui itself: while it reads a 1 GB time trace, and over an hour's worth of edits in `watch`.
// Usage: node test/bench/memory.ts
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {execa} from 'execa';
import {until} from '../helpers/wait.ts';
import {cli, openScreens, seconds} from './tool.ts';

const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'shard-tui-bench-'));
try {
	await readLargeTrace(path.join(directory, 'trace.json'));
	await editForAnHour(path.join(directory, 'demo'));
} finally {
	fs.rmSync(directory, {recursive: true});
}

async function readLargeTrace(file) {
	fs.writeFileSync(file, '{"traceEvents":[{}');
	for (let ts = 0; fs.statSync(file).size < 2 ** 30;) {
		const event = () =>
			JSON.stringify({
				ph: 'X',
				name: 'InstantiateClass',
				ts: (ts += 10),
				dur: 5,
				args: {detail: `ns::Kernel${ts % 50_021}<${'ns::Sequence<4, 64, 1>, '.repeat(40)}${ts}>`},
			});
		fs.appendFileSync(file, `,${Array.from({length: 10_000}, event).join()}`);
	}
	fs.appendFileSync(file, ']}');
	const script = `await (await import(${JSON.stringify(path.resolve(import.meta.dirname, '../../source/build/trace.ts'))})).readTrace(process.argv[1]); console.log(process.resourceUsage().maxRSS)`;
	let peak;
	const time = await seconds(
		async () =>
			({stdout: peak} = await execa(process.execPath, ['--input-type=module', '-e', script, file])),
	);
	console.log(`A 1 GB trace: ${time.toFixed(0)} s, peak ${(peak / 1024).toFixed(0)} MB`);
}

/** An edit every 5 seconds and a build every 2 minutes, without the waits. */
async function editForAnHour(demo) {
	await execa(process.execPath, [cli, 'demo', demo, '--backend', 'cpu']);
	const list = path.join(demo, 'include/tilekit/reduce_instances.hpp');
	const original = fs.readFileSync(list, 'utf8');
	const {child, next, type} = openScreens(['watch', '-C', demo]);
	await next(/Nothing to recompile/);
	const pid = fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').trim();
	const state = path.join(demo, 'build/shard-tui');
	const filesIn = name =>
		fs.readdirSync(path.join(state, name)).filter(file => !file.endsWith('.shard-tui'));
	const samples = [];
	for (let edit = 1; edit <= 720; edit++) {
		const row = `8, 4 + 0 * ${edit}>`;
		fs.writeFileSync(list, original.replace(/8, +4>/, row));
		await until(() =>
			filesIn('sources').some(
				name =>
					name.includes('spare') &&
					fs.readFileSync(path.join(state, 'sources', name), 'utf8').includes(row),
			),
		);
		if (edit % 24 === 0) {
			const builds = filesIn('history').length;
			type('b')();
			await until(() => filesIn('history').length > builds);
		}
		if (edit % 120 === 0)
			samples.push(
				(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024).toFixed(
					0,
				),
			);
	}
	type('q')();
	await child;
	console.log(`Resident MB after each simulated 10 minutes of watch: ${samples.join(', ')}`);
}
