import fs from 'node:fs';
import net from 'node:net';
import {makeProject, sample, sampleOutput, scratch, slowKernel} from '../helpers/project.ts';
import {newer, testWith, which} from '../helpers/tools.ts';
import {until} from '../helpers/wait.ts';

const files = {...sample, 'include/kernel.hpp': slowKernel};
const learned = async project => JSON.stringify(await project.json('costs'));

async function assertAllHits(t, project, misses) {
	await project.run('build', '--shards', '2');
	const [costs, before] = [await learned(project), await misses()];
	t.true(before > 0);
	await project.ninja('-t', 'clean');
	await project.run('build');
	t.is(await project.output(), sampleOutput);
	t.is(await misses(), before);
	t.is(await learned(project), costs);
}

testWith(
	'cmake',
	'ninja',
	'ccache',
)('through ccache, a clean rebuild is all hits and teaches nothing', async t => {
	const project = makeProject(t, files);
	project.env = {CCACHE_DIR: `${project.root}.ccache`};
	await project.configure(['-DCMAKE_CXX_COMPILER_LAUNCHER=ccache']);
	await assertAllHits(t, project, async () =>
		Number(/^cache_miss\t(\d+)/m.exec((await project.exec('ccache', ['--print-stats'])).stdout)[1]),
	);
	const {shards} = await project.json('plan');
	t.true(shards.length > 0 && shards.every(({basis}) => basis === 'measured'));
});

testWith(
	'cmake',
	'ninja',
	newer('sccache'),
)('through sccache, a clean rebuild is all hits and teaches nothing', async t => {
	const project = makeProject(t, files);
	project.env = {
		SCCACHE_DIR: `${project.root}.sccache`,
		SCCACHE_SERVER_UDS: `${project.root}.socket`,
	};
	await project.exec(newer('sccache'), ['--start-server'], {stdio: 'ignore', all: false});
	t.teardown(() => project.exec(newer('sccache'), ['--stop-server']));
	await project.configure([`-DCMAKE_CXX_COMPILER_LAUNCHER=${newer('sccache')}`]);
	await assertAllHits(t, project, async () =>
		Number(
			/^Cache misses +(\d+)/m.exec(
				(await project.exec(newer('sccache'), ['--show-stats'])).stdout,
			)[1],
		),
	);
});

testWith(
	'cmake',
	'ninja',
	'distcc',
	'distccd',
)('distcc compiles every shard on its server, at the job count of the cluster', async t => {
	const project = makeProject(t, files);
	const probe = net.createServer().listen(0, '127.0.0.1');
	await until(() => probe.listening);
	const {port} = probe.address();
	await new Promise(resolve => probe.close(resolve));

	const log = `${project.root}.log`;
	const options = [
		'--daemon',
		'--no-detach',
		'--listen',
		'127.0.0.1',
		'--port',
		String(port),
		'--allow',
		'127.0.0.1',
		'--jobs',
		'4',
		'--log-stderr',
		'--log-level',
		'info',
	];
	project.write('compilers', `${which('g++')}\n`);
	const server = project.exec('distccd', options, {
		reject: false,
		all: false,
		stderr: {file: log},
		env: {DISTCC_CMDLIST: project.at('compilers')},
	});
	t.teardown(() => server.kill());
	await until(() => fs.existsSync(log) && /listening on/.test(fs.readFileSync(log, 'utf8')));

	project.env = {DISTCC_HOSTS: `127.0.0.1:${port}/4`, DISTCC_FALLBACK: '0', DISTCC_DIR: scratch(t)};
	await project.configure(['-DCMAKE_CXX_COMPILER=g++', '-DCMAKE_CXX_COMPILER_LAUNCHER=distcc']);
	const {jobs, failures} = await project.json('build', '--jobs', '8');
	const shards = jobs.filter(({kind}) => kind === 'shard');
	t.deepEqual(failures, []);
	t.true(shards.length > 2);
	t.is(await project.output(), sampleOutput);
	await until(() =>
		shards.every(({name}) => new RegExp(`COMPILE_OK.*${name}`).test(fs.readFileSync(log, 'utf8'))),
	);
});
