import fs from 'node:fs';
import {finishReading, openProject} from '../../source/actions/open.ts';
import {findWholeCompiles} from '../../source/workspace/left-whole.ts';
import {loadProject} from '../../source/workspace/load.ts';
import {buildTest, makeProject} from '../helpers/project.ts';
import {countsOf, header, library} from '../helpers/statements.ts';
import {testWith} from '../helpers/tools.ts';

const compilerTest = testWith('c++');
const product = {'a.cpp': '#include "k.hpp"\nBOTH(1);\nBOTH(2);\n'};

for (const compiler of ['c++', 'clang++-19']) {
	testWith(compiler)(`an expansion by ${compiler} lasts until a header changes`, async t => {
		const files = {...product, 'k.hpp': '#include <deep.hpp>\n', 'system/deep.hpp': header};
		const project = library(t, files, `${compiler} -isystem system`, 'a b é');
		t.deepEqual(project.look().pending, project.paths);
		const {inputs} = await project.readFully();
		t.true(inputs.includes(project.at('system/deep.hpp')));
		t.like(project.look(), {pending: []});
		t.deepEqual(countsOf(project.look().sources), {a: 4});

		project.edit('system/deep.hpp', '; MAKE(N + 100)', '');
		t.deepEqual(project.look().pending, project.paths);
		t.deepEqual(countsOf((await project.readFully()).sources), {a: 2});
	});
}

compilerTest('a damaged cache, or one that cannot be written, only costs time', async t => {
	const project = library(t, product);
	await project.readFully();
	const [entry] = fs.readdirSync(project.cacheDirectory);
	project.write(`${project.cacheDirectory}/${entry}`, '{"key":');
	t.deepEqual(countsOf((await project.readFully()).sources), {a: 4});

	fs.rmSync(project.build, {recursive: true});
	project.write('build', 'a file, so that nothing can be made below it');
	t.deepEqual(countsOf((await project.readFully()).sources), {a: 4});
});

compilerTest('a missing header is remembered only until it appears', async t => {
	const files = {'a.cpp': `#include <config.h>\n${product['a.cpp']}`};
	const project = library(t, files, 'c++ -Igenerated');
	t.like((await project.readFully()).skipped, [{lacksInclude: true}]);
	t.deepEqual(project.look().pending, []);
	project.write('generated/config.h', '');
	t.deepEqual(countsOf((await project.readFully()).sources), {a: 4});
});

compilerTest('the dearest file goes first, and an interrupt keeps what is done', async t => {
	const project = library(t, {...product, 'b.cpp': '#include "k.hpp"\nBOTH(3);\n'});
	const controller = new AbortController();
	const reading = project.readFully({
		jobs: 1,
		signal: controller.signal,
		costOf: source => Number(source.endsWith('b.cpp')),
		onStep: step => step === 'Expanding macros 1/2' && controller.abort(),
	});
	await t.throwsAsync(reading, {message: 'Interrupted.'});
	t.deepEqual(project.look().pending, [project.at('a.cpp')]);
});

const generating = {
	'k.hpp': header,
	'list.in': '#include "k.hpp"\ntemplate int f<1>();\ntemplate int f<2>();\n',
	'ordinary.cpp': 'int ordinary() { return 0; }\n',
	'macro.cpp': '#include "k.hpp"\nBOTH(5);\n',
	'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(p CXX)
configure_file(list.in made/configured.cpp COPYONLY)
add_custom_command(OUTPUT built.cpp COMMAND \${CMAKE_COMMAND} -E touch built.cpp)
add_library(k ordinary.cpp macro.cpp made/configured.cpp built.cpp)
target_include_directories(k PRIVATE .)
`,
};

buildTest('generated sources are read, and every other compile has a reason', async t => {
	const {build, at} = await makeProject(t, generating).configure();
	const narrowed = openProject({build, overrides: {only: ['made/*.cpp']}});
	t.deepEqual(countsOf(narrowed.project.sources), {configured: 2});
	t.is(await finishReading(narrowed, {}), narrowed);
	t.false(fs.existsSync(at('build/shard-tui')));

	const first = openProject({build});
	t.deepEqual(first.project.pending, [at('macro.cpp')]);
	const {project} = await finishReading(first, {});
	t.deepEqual(countsOf(project.sources), {macro: 2, configured: 2});
	t.deepEqual(
		findWholeCompiles(project).map(({file, kind}) => [file, kind]),
		[
			[at('ordinary.cpp'), 'ordinary'],
			[at('build/built.cpp'), 'ungenerated'],
		],
	);
	t.deepEqual(loadProject({build}).pending, []);
});

const withGeneratedList = {
	'k.hpp': `${header}#include "sizes.hpp"\n`,
	'sizes.hpp': '#define SIZES(M) M(1); M(2)\n',
	'a.inst.in': 'SIZES(BOTH);\n',
	'a.cpp': '#include "k.hpp"\n#include "a.inst"\nextern "C" int first() { return f<1>(); }\n',
	'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(p CXX)
add_custom_command(OUTPUT a.inst DEPENDS a.inst.in
  COMMAND \${CMAKE_COMMAND} -E copy \${CMAKE_SOURCE_DIR}/a.inst.in a.inst)
add_library(k SHARED a.cpp a.inst)
target_include_directories(k PRIVATE \${CMAKE_BINARY_DIR})
`,
};

buildTest('a generated list is split, and plain ninja follows its macros', async t => {
	const project = await makeProject(t, withGeneratedList).configure();
	const defined = async () => {
		const {stdout} = await project.exec('nm', ['-DC', '--defined-only', 'build/libk.so']);
		return stdout.match(/(?<=int f<)\d+/g).sort();
	};
	t.regex((await project.run('build', '--shards', '2')).stdout, /Verified 4 instances/);
	t.deepEqual(await defined(), ['1', '101', '102', '2']);

	project.edit('sizes.hpp', 'M(2)', 'M(3); M(4)');
	await project.ninja();
	t.deepEqual(await defined(), ['1', '101', '103', '104', '3', '4']);
	t.regex((await project.run('verify')).stdout, /Verified 6 instances/);
});
