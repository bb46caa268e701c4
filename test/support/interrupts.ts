import fs from 'node:fs';
import test from 'ava';
import {execa} from 'execa';
import {makeProject} from '../helpers/project.ts';
import {cli} from '../helpers/tools.ts';
import {until} from '../helpers/wait.ts';

/** Makes reading the config a computation that never ends. */
const endlessRead = `import fs from 'node:fs';
const {readFileSync} = fs;
fs.readFileSync = (file, ...rest) => {
	if (!String(file).endsWith('shard-tui.config.yaml')) return readFileSync(file, ...rest);
	fs.writeFileSync('busy', '');
	for (;;);
};
`;

for (const signal of ['SIGINT', 'SIGTERM']) {
	test(`${signal} ends a command in the middle of synchronous work`, async t => {
		const project = makeProject(t, {
			'endless.mjs': endlessRead,
			'shard-tui.config.yaml': 'jobs: 1',
		});
		const options = {cwd: project.root, reject: false, forceKillAfterDelay: 20_000};
		const running = execa(process.execPath, ['--import', './endless.mjs', cli, 'plan'], options);
		t.teardown(() => running.kill('SIGKILL'));
		await until(() => fs.existsSync(project.at('busy')));
		running.kill(signal);
		t.is((await running).signal, signal);
	});

	test(`${signal} while CMake runs stops it, cleans up and exits with 130`, async t => {
		const project = makeProject(t, {
			'bin/ninja': '#!/bin/sh\n',
			'bin/cmake': '#!/bin/sh\nmkdir -p demo/build\ntouch busy\nexec sleep 100\n',
		});
		for (const tool of ['ninja', 'cmake']) fs.chmodSync(project.at(`bin/${tool}`), 0o755);
		project.env = {PATH: `${project.at('bin')}:${process.env.PATH}`};
		const running = project.attempt('demo', 'demo');
		await until(() => fs.existsSync(project.at('busy')));
		running.kill(signal);
		t.is((await running).exitCode, 130);
		t.false(fs.existsSync(project.at('demo/build')));
	});
}
