import {Command, Option} from 'commander';
import manifest from '../../package.json' with {type: 'json'};
import {parseCount, parseDuration, parseSize} from '../project/config/values.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {listenForInterrupts} from '../support/interrupts.ts';
import {addCommonOptions, asArgument, type Handler} from './options.ts';
import {note} from './output.ts';

/** Each command's code is loaded only when it runs, which keeps `--help` instant. */
type Load<Options> = () => Promise<Handler<Options>>;

export function createProgram(): Command {
	const program = addCommonOptions(new Command('shard-tui'))
		.description(`${manifest.description}.\nWith no command, it opens the interactive planner.`)
		.version(manifest.version)
		.configureHelp({showGlobalOptions: true})
		.configureOutput({outputError: text => note(text.replace(/^error/, 'shard-tui').trimEnd())})
		.exitOverride();
	addLookingCommands(program);
	addBuildingCommands(program);
	addAfterBuildCommands(program);
	return handle(program.allowExcessArguments().helpCommand(true), async () => {
		assertNoCommandNamed(program);
		return (await import('./open.ts')).open;
	});
}

function addLookingCommands(program: Command): void {
	const backend = new Option('--backend <name>', 'the toolchain; by default the first installed');
	const demo = subcommand(program, 'demo [dir]', 'copy, configure and open the sample project');
	demo.addOption(backend.choices(['cuda', 'hip', 'cpu']));
	handle(demo, async () => (await import('./demo.ts')).demo);

	const init = subcommand(program, 'init', 'write a config for this project');
	handle(init, async () => (await import('./init.ts')).init);

	const list = subcommand(program, 'list', "where the build's time goes, and what can be improved")
		.option('--all', 'every target, source and file left whole, not a summary')
		.option('--lists', 'the instance lists, by name');
	handle(list, async () => (await import('./list.ts')).list);

	const plan = subcommand(program, 'plan', 'preview the shards and the gain')
		.option('--all', 'every compile that holds instances, not only the longest')
		.option('--save <file>', 'save the plan, for a team to commit');
	handle(plan, async () => (await import('./plan.ts')).plan);
}

function addBuildingCommands(program: Command): void {
	const write = subcommand(program, 'write', 'write the shards and hook them into the build')
		.option('--dry-run', 'show what would change')
		.option('--check', 'fail if the build directory, or the saved plan, is out of date')
		.option('--plan <file>', 'use a saved plan')
		.option('--in-place', "edit the project's own shard counts and markers instead")
		.option('--yes', 'accept an in-place edit that changes the order of registration');
	handle(write, async () => (await import('./write.ts')).write);

	const build = subcommand(program, 'build [target...]', 'write, then build and measure with ninja')
		.option('--plan <file>', 'use a saved plan')
		.option('--trace', 'also read compiler time traces, for costs by row and template');
	handle(build, async () => (await import('./build.ts')).build);

	const watch = subcommand(program, 'watch [target...]', 'rebuild as you edit')
		.option('--auto', 'build each edit without waiting for a key')
		.option('--run <command>', 'a check to run after each good build');
	handle(watch, async () => (await import('./watch.ts')).watch);
}

function addAfterBuildCommands(program: Command): void {
	const verify = subcommand(program, 'verify [target...]', 'check the built objects')
		.option('--original', "compare symbols, kernels and initialisers with the project's own build")
		.option('--run <command>', "also compare a command's output with that of the unsharded build")
		.option('--manifest <file>', 'check only this TensileManifest.txt');
	handle(verify, async () => (await import('./verify.ts')).verify);

	const count = asArgument(parseCount);
	const report = subcommand(program, 'report', 'the profile of the last build')
		.option('--id <n>', 'an earlier build', count)
		.option('--compare [n]', 'compare with the build before, or with build n', count)
		.option('--markdown', 'print Markdown, for a pull request')
		.option('--chrome-trace <file>', 'write a trace that Perfetto opens')
		.option('--max-time <time>', 'fail if a file took longer', asArgument(parseDuration))
		.option('--max-memory <size>', 'fail if a file needed more', asArgument(parseSize));
	handle(report, async () => (await import('./report.ts')).report);

	const costs = subcommand(program, 'costs', 'show, probe or export the learned costs')
		.option('--probe', 'time a few tiny shards of a project that was never built')
		.option('--export <file>', 'write the costs to a file that a team can commit');
	handle(costs, async () => (await import('./costs.ts')).costs);

	const restore = subcommand(program, 'restore', 'take everything out again');
	handle(restore, async () => (await import('./restore.ts')).restore);
}

const subcommand = (program: Command, usage: string, description: string): Command =>
	program.command(usage).description(description).allowExcessArguments(false);

function handle<Options>(command: Command, load: Load<Options>): Command {
	return command.action(async () => {
		const signal = listenForInterrupts();
		const run = await load();
		const exitCode = await run(command.optsWithGlobals(), command.args, signal);
		process.exitCode = exitCode ?? exitCodes.done;
	});
}

function assertNoCommandNamed({args: [name], commands}: Command): void {
	if (name === undefined) return;
	throw new UserError(
		`There is no command ${name}.`,
		`The commands are: ${commands.map(command => command.name()).join(', ')}.`,
	);
}
