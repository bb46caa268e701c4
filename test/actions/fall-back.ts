import fs from 'node:fs';
import {
	buildTest,
	configured,
	kernelHeader,
	makeProject,
	sampleOutput,
} from '../helpers/project.ts';

/** A project whose compiles and links run through a shell script. */
async function withLauncher(t, variable, script) {
	const project = makeProject(t);
	project.write('launcher.sh', `#!/bin/sh\n${script}\nexec "$@"\n`);
	fs.chmodSync(project.at('launcher.sh'), 0o755);
	return project.configure([`-D${variable}=${project.at('launcher.sh')}`]);
}

async function assertFallsBack(t, project, cause) {
	const {all} = await project.run('build', '--shards', '2');
	t.regex(all, cause);
	t.is(await project.output(), sampleOutput);
	t.regex((await project.json('list')).skipped[0].reason, cause);
	t.deepEqual((await project.json('build')).jobs, []);
}

buildTest('a hazard makes build finish with the original, and is remembered', async t => {
	const header = kernelHeader.replace('namespace lib {', '$&\nint helper() { return 0; }');
	const project = await configured(t, {
		'include/kernel.hpp': header.replace('int helper() { return 0; }', '#ifdef ONCE\n$&\n#endif'),
		'src/op_f16.cpp':
			'#define ONCE\n#include "tiles.hpp"\nnamespace lib { void add_op_f16(Out& out) { add_device_operation_instances(out, tiles<F16>{}); } }\n',
	});
	await assertFallsBack(t, project, /helper/);
});

buildTest('a shard that does not compile gives way to its original', async t => {
	const script = 'case "$*" in *.shard0.cpp) echo "error: too large" >&2; exit 1;; esac';
	const project = await withLauncher(t, 'CMAKE_CXX_COMPILER_LAUNCHER', script);
	await assertFallsBack(t, project, /did not compile: too large/);
});

buildTest('shards that do not link give way to their originals', async t => {
	const script = `for member in $(ar t libops.a 2>/dev/null | grep shard); do
  echo "libops.a($member): undefined reference to 'lost'" >&2; failed=1
done
[ -z "$failed" ] || exit 1`;
	const project = await withLauncher(t, 'CMAKE_CXX_LINKER_LAUNCHER', script);
	await assertFallsBack(t, project, /did not link: .*lost/);
});

buildTest("the project's own error is reported, and costs no source its shards", async t => {
	const project = await configured(t);
	project.edit('include/tiles.hpp', 'T, 16', 'T, 0');
	const {exitCode, all} = await project.attempt('build', '--shards', '2');
	t.is(exitCode, 1);
	t.regex(all, /a tile cannot be empty/);
	t.deepEqual((await project.json('list')).skipped, []);
});
