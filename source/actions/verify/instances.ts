import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import pMap from 'p-map';
import {describeInstance, placeOf} from '../../lists/describe.ts';
import {endOfPrologue} from '../../lists/relocate.ts';
import {compact} from '../../lists/scanner/code.ts';
import type {BuiltSource} from '../../lists/sources.ts';
import {parseInstanceSymbol, tagOf} from '../../lists/symbols.ts';
import type {CompileCommand} from '../../model/compile.ts';
import type {Instance} from '../../model/instance.ts';
import {compilerEnvironment} from '../../project/flags.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {statePaths} from '../../state/paths.ts';
import {byPath} from '../../state/reconcile.ts';
import type {Swap} from '../../state/stored-plan.ts';
import {groupBy, sum, unique} from '../../support/collections.ts';
import {exitCodes, UserError} from '../../support/errors.ts';
import {displayPath, isFile, isInside, readText} from '../../support/files.ts';
import {lastLines, run} from '../../support/run.ts';
import type {Planning} from '../../workspace/planning.ts';

export type Problem = {
	kind: 'missing' | 'doubled' | 'unlisted' | 'not built';
	name: string;
	place?: string;
};

export type Verdict = {instances: number; problems: Problem[]};

export type VerifyInput = {
	planning: Planning;
	build: BuildDirectory;
	commands: CompileCommand[];
	swaps: Swap[];
	signal?: AbortSignal;
};

type Symbol = {mangled: string; name: string; isDefined: boolean};

/**
 * Compares what the lists ask for with what the shards' objects define. The plan plays no part: with `probes`, each source
 * is compiled afresh into an object that only names its rows' types. Without, the built dispatchers serve, which is quick
 * and finds what a link would.
 */
export async function verifySwaps(input: VerifyInput, probes: boolean): Promise<Verdict> {
	const verdicts: Verdict[] = [];
	for (const swaps of groupBy(input.swaps, swap => swap.target).values())
		verdicts.push(await verifyTarget(input, swaps, probes));
	return {
		instances: sum(verdicts, verdict => verdict.instances),
		problems: verdicts.flatMap(verdict => verdict.problems),
	};
}

async function verifyTarget(input: VerifyInput, swaps: Swap[], probes: boolean): Promise<Verdict> {
	const {planning, build, commands} = input;
	const {root, sources: all} = planning.project;
	const directory = statePaths(build.path).sources;
	const generated = new Map(
		commands
			.filter(({file}) => isInside(directory, file))
			.map(command => [path.basename(command.file), command]),
	);
	const known = byPath(all);
	const swapped = swaps
		.flatMap(swap => swap.sources)
		.flatMap(({path: file, standIn}) => {
			const [source, command] = [known.get(path.resolve(root, file)), generated.get(standIn)];
			return source && command ? [{source, command}] : [];
		});
	const shards = swaps
		.flatMap(swap => swap.shardFiles)
		.flatMap(({name}) => generated.get(name) ?? []);
	const objectOf = ({output}: CompileCommand): string => path.join(build.path, output);
	const unbuilt = [...shards, ...swapped.map(({command}) => command)].filter(
		command => !isFile(objectOf(command)),
	);
	if (unbuilt.length > 0)
		return {
			instances: 0,
			problems: unbuilt.map(({file}) => ({kind: 'not built', name: path.basename(file)})),
		};

	const {jobs} = planning.limits;
	const defined = groupBy(
		(await pMap(shards, command => symbolsOf(build, objectOf(command)), {concurrency: jobs}))
			.flat()
			.filter(symbol => symbol.isDefined && isAdd(symbol)),
		symbol => symbol.mangled,
	);
	const dispatching = swapped.filter(({source}) => source.format.standIn === 'dispatcher');
	const wanted = (
		await pMap(
			dispatching,
			async ({source, command}) =>
				probes ? probe(input, source) : symbolsOf(build, objectOf(command)),
			{concurrency: jobs},
		)
	).flat();
	const steps = groupBy(
		wanted.flatMap(({name}) => {
			const parsed = parseInstanceSymbol(name);
			return parsed?.role === 'step' ? [parsed] : [];
		}),
		step => step.key,
	);
	const sites = groupBy(
		dispatching.flatMap(({source}) => source.instances).filter(({isActive}) => isActive),
		({site}) => site,
	);
	const rowsByTag = new Map(Array.from(sites, ([site, instances]) => [tagOf(site), instances]));
	const problem = (kind: Problem['kind'], instance: Instance): Problem => ({
		kind,
		name: describeInstance(instance),
		place: placeOf(root, instance),
	});

	const needed = new Map(
		wanted
			.filter(symbol => !symbol.isDefined && isAdd(symbol))
			.map(symbol => [symbol.mangled, symbol]),
	);
	const problems = [...needed.values()].flatMap(({mangled, name}): Problem[] => {
		const places = steps.get(parseInstanceSymbol(name)?.key ?? '') ?? [];
		const copies = defined.get(mangled)?.length ?? 0;
		// Two spellings of one type may lie in two shards; the linker keeps one.
		const kind =
			copies === 0
				? 'missing'
				: probes && places.length > 0 && copies > places.length
					? 'doubled'
					: undefined;
		if (!kind) return [];
		const rows = rowsByTag.get(places[0]?.tag ?? 0);
		const instance = rows?.some(({id}) => planning.dropped.ids.has(id))
			? undefined
			: rows?.at(-1 - (places[0]?.later ?? 0));
		return [instance ? problem(kind, instance) : {kind, name: typeIn(name)}];
	});
	for (const [mangled, [symbol]] of probes ? defined : [])
		if (!needed.has(mangled)) problems.push({kind: 'unlisted', name: typeIn(symbol!.name)});

	// A macro statement may define any number of symbols, so statements are counted in the files that were compiled.
	const bodies = shards.map(({file}) => readText(file).split(endOfPrologue)[1] ?? '');
	const lines = groupBy(
		bodies.flatMap(body => body.split('\n')),
		compact,
	);
	const unbroken = ` ${bodies.map(compact).join(' ')}`;
	const statements = swapped
		.filter(({source}) => source.format.standIn !== 'dispatcher')
		.flatMap(({source}) => source.instances);
	for (const [text, instances] of groupBy(statements, statement => statement.text)) {
		// Only a declared statement can span lines, and only then is the whole text searched.
		const copies = lines.get(text)?.length ?? unbroken.split(` ${text}`).length - 1;
		if (copies !== instances.length)
			problems.push(problem(copies < instances.length ? 'missing' : 'doubled', instances[0]!));
	}
	return {instances: needed.size + statements.length, problems: unique(problems)};
}

const isAdd = ({mangled}: Symbol): boolean => /^_ZN\d+shard_tui_\w{6}3addI[^.]*$/.test(mangled);

const typeIn = (name: string): string =>
	name.replace(/^void shard_tui_\w+::add<(?:std::tuple<)?/, '').slice(0, 600);

async function symbolsOf(build: BuildDirectory, object: string): Promise<Symbol[]> {
	const nm = build.cache.get('CMAKE_NM')?.replace(/.*NOTFOUND$/, '') || 'nm';
	const list = async (...options: string[]): Promise<string[]> => {
		const {failed, stdout, all} = await run(nm, ['--no-sort', ...options, object]);
		if (failed)
			throw new UserError(
				`${nm} cannot read ${object}:\n${lastLines(all, 3)}`,
				'Delete that object and build again.',
				exitCodes.failed,
			);
		return stdout.split('\n');
	};
	const [raw, readable] = await Promise.all([
		list(),
		list('--demangle', ...(nm.includes('llvm') ? [] : ['--no-recurse-limit'])),
	]);
	return raw.flatMap((line, index) => {
		const match = /^([\da-f -]+ (\w) )(_ZN\d+shard_tui_.*)/.exec(line);
		return match
			? [
					{
						mangled: match[3]!,
						name: readable[index]!.slice(match[1]!.length),
						isDefined: match[2] !== 'U',
					},
				]
			: [];
	});
}

async function probe(
	{planning, build, signal}: VerifyInput,
	source: BuiltSource,
): Promise<Symbol[]> {
	const {flags, file} = source.commands[0]!;
	const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'shard-tui-verify-')));
	try {
		const [input, object] = [
			path.join(directory, `probe${path.extname(file)}`),
			path.join(directory, 'probe.o'),
		];
		fs.writeFileSync(input, source.renderStandIn({directory, dropped: planning.dropped.ids}));
		// Unoptimised, so that the symbol for each place in a list survives.
		const extra = flags.isNvcc
			? ['-Xcompiler=-O0']
			: ['-O0', ...(flags.language === 'c++' ? [] : ['--cuda-host-only'])];
		const [compiler, ...options] = flags.words;
		const {failed, all} = await run(
			compiler!,
			[...options, ...extra, '-w', '-c', input, '-o', object],
			{
				cwd: flags.directory,
				env: compilerEnvironment(flags),
				cancelSignal: signal,
			},
		);
		if (failed)
			throw new UserError(
				`${displayPath(planning.project.root, source.path)} does not compile:\n${lastLines(all)}`,
				'Fix it, then build again.',
				exitCodes.failed,
			);
		return await symbolsOf(build, object);
	} finally {
		fs.rmSync(directory, {recursive: true, force: true});
	}
}
