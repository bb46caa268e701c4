import test from 'ava';
import * as fc from 'fast-check';
import {loadProject} from '../../source/workspace/load.ts';
import {planFor, preparePlanning} from '../../source/workspace/planning.ts';
import {
	buildTest,
	configured,
	listSource,
	makeProject,
	outputFor,
	sample,
} from '../helpers/project.ts';

const row = fc.record({
	tile: fc.integer({min: 1, max: 9}),
	guard: fc.constantFrom(
		'',
		'',
		'#if 0',
		'#if ON',
		'#if OFF',
		'#if defined(ON) && !OFF',
		'#ifndef ON',
	),
	comment: fc.constantFrom('', ' // Kernel<T, 99>,', ' /* > , */', '\n// #if 0', " // it's"),
});
const scenario = fc.record({
	rows: fc.array(row, {maxLength: 12}),
	aliases: fc.nat(2),
	shards: fc.integer({min: 1, max: 30}),
	strategy: fc.constantFrom('balanced', 'modulo'),
});

const holds = ({guard}) => ['', '#if ON', '#if defined(ON) && !OFF'].includes(guard);
const expectedTiles = ({rows}) => [10, ...rows.filter(holds).map(({tile}) => tile)];

function filesOf({rows, aliases}) {
	const lines = rows.map(
		({tile, guard, comment}) => `${guard}\n, Kernel<T,  ${tile}>${comment}\n${guard && '#endif'}`,
	);
	const chain = Array.from(
		{length: aliases},
		(_, index) => `template <class U> using list${index + 1} = list${index}<U>;`,
	);
	const source = (name, type) => listSource(name, type).replace('tiles<', `list${aliases}<`);
	return {
		'include/tiles.hpp': `#include "kernel.hpp"\n#define ON 1\n#define OFF 0\nnamespace lib {\ntemplate <class T> using list0 = std::tuple<Kernel<T, 10>\n${lines.join('\n')}\n>;\n${chain.join('\n')}\n}\n`,
		'src/op_f16.cpp': source('op_f16', 'F16'),
		'src/op_f32.cpp': source('op_f32', 'F32'),
	};
}

test('every instance is read in order, and lies in exactly one shard', async t => {
	const {root, write} = makeProject(t, sample);
	await fc.assert(
		fc.property(scenario, generated => {
			for (const [file, text] of Object.entries(filesOf(generated))) write(file, text);
			const project = loadProject({
				source: root,
				overrides: {shards: generated.shards, strategy: generated.strategy, jobs: 4},
			});
			const active = project.sources.map(source =>
				source.instances.filter(({isActive}) => isActive),
			);
			const expected = expectedTiles(generated).map(tile => `Kernel<T, ${tile}>`);
			t.deepEqual(
				active.map(instances => instances.map(({text}) => text)),
				[expected, expected],
			);
			const placed = planFor(preparePlanning(project), {isQuick: true}).shards.flatMap(shard =>
				shard.items.map(item => item.instance.id),
			);
			t.deepEqual(placed.sort(), [...new Set(active.flat().map(({id}) => id))].sort());
		}),
		{seed: 7, numRuns: 100},
	);
});

buildTest('a sample of them compiles, and registers each row in order', async t => {
	const project = await configured(t);
	for (const generated of await fc.sample(scenario, {seed: 11, numRuns: 3})) {
		for (const [file, text] of Object.entries(filesOf(generated))) project.write(file, text);
		await project.run(
			'build',
			'--strategy',
			generated.strategy,
			'--shards',
			String(1 + (generated.shards % 4)),
		);
		t.is(await project.output(), outputFor(...expectedTiles(generated).map(tile => `${tile}/1`)));
	}
});
