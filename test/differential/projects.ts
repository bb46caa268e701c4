// Builds generated projects with and without shards. SHARD_TUI_PROJECTS sets how many, and
// SHARD_TUI_SEED which.
import fs from 'node:fs';
import {edited, generateLibraries, renderTree} from '../helpers/generated-project.ts';
import {makeProject} from '../helpers/project.ts';
import {testWith} from '../helpers/tools.ts';

const count = Number(process.env.SHARD_TUI_PROJECTS ?? 18);
const firstSeed = Number(process.env.SHARD_TUI_SEED ?? 1);
const batchSize = Math.min(count, 100);
const librarySize = count < 50 ? 6 : 20;

testWith(
	'cmake',
	'ninja',
	'c++',
	'clang++-19',
	'nm',
)('generated projects print and export the same with and without shards', async t => {
	let [projects, sharded, stillSharded] = [0, 0, 0];
	for (let seed = firstSeed; projects < count; seed++) {
		t.timeout(600_000);
		const batch = await compareBatch(t, seed);
		projects += batch.projects;
		sharded += batch.sharded;
		stillSharded += batch.stillSharded;
	}

	t.log(`${projects} projects: ${sharded} were sharded, and ${stillSharded} after an edit`);
	t.true(sharded > projects / 2);
});

async function compareBatch(t, seed) {
	const libraries = await generateLibraries(seed, Math.ceil(batchSize / librarySize), librarySize);
	const files = renderTree(libraries);
	const project = makeProject(t, files);
	const compiler = `-DCMAKE_CXX_COMPILER=${seed % 3 === 0 ? 'clang++-19' : 'c++'}`;
	// Beside the project, so that both builds see the same paths.
	const plain = project.at('../plain');
	await project.exec('cmake', ['-G', 'Ninja', '-B', plain, compiler]);
	await project.configure([compiler]);

	const compare = async (current, moment) => {
		await project.exec('ninja', ['-C', plain]);
		for (const library of current) {
			const expected = await observe(project, plain, library);
			const actual = await observe(project, project.build, library);
			t.deepEqual(actual, expected, `seed ${seed}, ${library.name}, ${moment}`);
		}

		const {exitCode, all} = await project.attempt('verify', '--original');
		t.is(exitCode, 0, `seed ${seed}, ${moment}: ${all}`);
		return shardedProjects(project).size;
	};

	await project.run('build', '--shards', String(Math.ceil(batchSize * 2.5)));
	const sharded = await compare(libraries, 'as written');

	const later = libraries.map(library => ({...library, projects: library.projects.map(edited)}));
	for (const [name, text] of Object.entries(renderTree(later)))
		if (text !== files[name]) project.write(name, text);
	await plainNinja(project);
	const stillSharded = await compare(later, 'after an edit');
	return {projects: libraries.length * librarySize, sharded, stillSharded};
}

/** A build step stops ninja, and says so, when the set of files has to change. */
async function plainNinja(project, attempts = 3) {
	try {
		await project.ninja('-k', '0');
	} catch (error) {
		if (attempts === 1 || !/Run the build/.test(error.all)) throw error;
		await plainNinja(project, attempts - 1);
	}
}

/** What a library's program prints, and the symbols that do not depend on inlining. */
async function observe(project, directory, {name, kind}) {
	const program = `${directory}/${name}_app`;
	const {stdout: output} = await project.exec(program);
	const binary = {STATIC: `${directory}/lib${name}.a`, SHARED: `${directory}/lib${name}.so`}[kind];
	const {stdout} = await project.exec('nm', ['-gC', '--defined-only', binary ?? program]);
	const symbols = stdout
		.split('\n')
		.map(line => line.replace(/^[\da-f]{16} /, ''))
		.filter(line => /^[TDBR] |^W int \w+::instance</.test(line) && !line.includes('shard_tui_'));
	return {output: output.split('\n'), symbols: [...new Set(symbols)].sort()};
}

/** Those with a source that lies in several shards, or shares one with another. */
function shardedProjects(project) {
	const {swaps} = JSON.parse(fs.readFileSync(project.at('build/shard-tui/plan.json'), 'utf8'));
	const names = swaps.flatMap(({sources, shardFiles}) =>
		sources
			.filter(({standIn}) => {
				const holders = shardFiles.filter(({holds}) => holds.includes(standIn));
				return holders.length > 1 || holders[0]?.holds.length > 1;
			})
			.map(source => source.path.split('/')[0]),
	);
	return new Set(names);
}
