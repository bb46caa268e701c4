import fs from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {scratch} from './helpers/project.ts';
import {repository, testWith} from './helpers/tools.ts';

/** A copy of the checkout, since packing builds again, and other tests are using dist. */
async function copyOfCheckout(t) {
	const copy = path.join(scratch(t), 'checkout');
	const {stdout} = await execa('git', ['ls-files', '-co', '--exclude-standard'], {cwd: repository});
	for (const file of stdout.split('\n').filter(name => fs.existsSync(path.join(repository, name))))
		fs.cpSync(path.join(repository, file), path.join(copy, file));
	return copy;
}

async function installAndRunDemo(t, specifier) {
	const cwd = scratch(t);
	fs.writeFileSync(path.join(cwd, 'package.json'), '{"private": true}');
	const options = {cwd, all: true};
	const {all} = await execa(
		'npm',
		['install', '--no-audit', '--no-fund', '--prefer-offline', specifier],
		options,
	);
	t.regex(
		(await execa('npx', ['--no', 'shard-tui', 'demo', '--backend', 'cpu'], options)).stdout,
		/Verified \d+ instances/,
	);
	t.regex(
		(await execa('shard-tui-demo/build/tilekit-check', options)).stdout,
		/125 instances, 0 wrong/,
	);
	return all;
}

testWith(
	'git',
	'npm',
	'cmake',
	'ninja',
	'c++',
)('the tarball is small and complete, installs without a warning, and runs the demo', async t => {
	const cwd = await copyOfCheckout(t);
	fs.symlinkSync(path.join(repository, 'node_modules'), path.join(cwd, 'node_modules'));
	await execa('npm', ['pack'], {cwd});
	const tarball = path.join(
		cwd,
		fs.readdirSync(cwd).find(name => name.endsWith('.tgz')),
	);
	t.true(fs.statSync(tarball).size <= 2e6);
	const {stdout: files} = await execa('tar', ['tf', tarball]);
	for (const name of [
		'presets/schema.json',
		'presets/composable-kernel.yaml',
		'dist/third-party-notices.txt',
		'LICENSE',
	])
		t.true(files.includes(name), name);
	t.notRegex(await installAndRunDemo(t, tarball), /warn/i);
});

testWith(
	'git',
	'npm',
	'cmake',
	'ninja',
	'c++',
)('it installs from a git URL and runs the demo', async t => {
	const cwd = await copyOfCheckout(t);
	await execa(
		'sh',
		[
			'-c',
			'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm copy',
		],
		{cwd},
	);
	await installAndRunDemo(t, `git+file://${cwd}`);
});
