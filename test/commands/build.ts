import fs from 'node:fs';
import {
	buildTest,
	configured,
	holdCompiles,
	kernelHeader,
	makeProject,
} from '../helpers/project.ts';
import {openTerminal} from '../helpers/terminal.ts';
import {testWith} from '../helpers/tools.ts';

const terminalTest = testWith('cmake', 'ninja', 'c++', 'tmux');

terminalTest('on a terminal, one progress line gives way to the result', async t => {
	const project = makeProject(t);
	await project.configure(holdCompiles(project));
	project.write('hold', '');
	const env = {NO_COLOR: '1'};
	const terminal = await openTerminal(t, project, ['build', '--shards', '2'], {env});
	const during = await terminal.waitFor(/\d+ running, .* left/);
	t.is(during.trim().split('\n').length, 1);

	fs.rmSync(project.at('hold'));
	const after = await terminal.waitFor('exit 0', '-e');
	t.regex(after, /^Built \d+ jobs[^]*^Verified 8 instances[^]*^Next: /m);
	t.notRegex(after, / running, |Building CXX|\u001B\[\d*m/);
});

buildTest('a source that fell back is named with its reason', async t => {
	const counted = kernelHeader
		.replace('struct Out', 'static int calls = 0;\nstruct Out')
		.replace('++out.count', 'out.count = ++calls');
	const project = await configured(t, {'include/kernel.hpp': counted});
	const {stdout} = await project.run('build', '--shards', '2', '--only', 'op_f16.cpp');
	t.regex(stdout, /^Fell back to the original for 1 file: .*calls.*\n {2}src\/op_f16\.cpp$/m);
	t.regex((await project.run('list')).stdout, /^1 file, .*calls/m);
});
