#!/usr/bin/env node
import {Command, CommanderError, Option} from 'commander';
import manifest from '../package.json' with {type: 'json'};
import {addCommonOptions, asArgument, type Handler} from './commands/options.ts';
import {note, printJson} from './commands/output.ts';
import {parseCount, parseDuration, parseSize} from './project/config/values.ts';
import {asUserError, describeError, exitCodes, UserError} from './support/errors.ts';

const program = addCommonOptions(new Command('shard-tui'))
	.description(`${manifest.description}.\nWith no command, it opens the interactive planner.`)
	.version(manifest.version)
	.configureHelp({showGlobalOptions: true})
	.configureOutput({outputError: message => note(message.replace(/^error/, 'shard-tui').trimEnd())})
	.exitOverride();

/** Each command's code is loaded only when it runs. */
function handle<Options>(command: Command, load: () => Promise<Handler<Options>>): Command {
	return command.action(async () => {
		const controller = new AbortController();
		for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
		// The reader has gone, as after `| head`, or the terminal was closed.
		for (const stream of [process.stdout, process.stderr])
			stream.on('error', () => controller.abort());
		process.exitCode =
			(await (await load())(command.optsWithGlobals(), command.args, controller.signal)) ??
			exitCodes.done;
	});
}

const command = <Options>(
	usage: string,
	description: string,
	load: () => Promise<Handler<Options>>,
): Command =>
	handle(program.command(usage).description(description).allowExcessArguments(false), load);

command(
	'demo [dir]',
	'copy, configure and open the sample project',
	async () => (await import('./commands/demo.ts')).demo,
).addOption(
	new Option('--backend <name>', 'the toolchain; by default the first installed').choices([
		'cuda',
		'hip',
		'cpu',
	]),
);
command(
	'init',
	'write a config for this project',
	async () => (await import('./commands/init.ts')).init,
);
command(
	'list',
	'the lists and instances found, and what is left whole',
	async () => (await import('./commands/list.ts')).list,
).option('--lists', 'by list, not by file');
command(
	'plan',
	'preview the shards; writes nothing',
	async () => (await import('./commands/plan.ts')).plan,
).option('--save <file>', 'save the plan, for a team to commit');
command(
	'write',
	'write the shards and hook them into the build',
	async () => (await import('./commands/write.ts')).write,
)
	.option('--dry-run', 'show what would change')
	.option('--check', 'fail if the build directory, or the saved plan, is out of date')
	.option('--plan <file>', 'use a saved plan')
	.option('--in-place', "edit the project's own shard counts and markers instead")
	.option('--yes', 'accept an in-place edit that changes the order of registration');
command(
	'build [target...]',
	'write, then a profiled ninja build',
	async () => (await import('./commands/build.ts')).build,
)
	.option('--plan <file>', 'use a saved plan')
	.option('--trace', 'also read compiler time traces, for costs by row and template');
command(
	'verify [target...]',
	'check the built objects against the lists',
	async () => (await import('./commands/verify.ts')).verify,
)
	.option('--original', "compare symbols, kernels and initialisers with the project's own build")
	.option('--run <command>', "also compare a command's output with that of the unsharded build")
	.option('--manifest <file>', 'check only this TensileManifest.txt');
command(
	'report',
	'the profile of the last build',
	async () => (await import('./commands/report.ts')).report,
)
	.option('--id <n>', 'an earlier build', asArgument(parseCount))
	.option('--compare [n]', 'compare with the build before, or with build n', asArgument(parseCount))
	.option('--markdown', 'print Markdown, for a pull request')
	.option('--chrome-trace <file>', 'write a trace that Perfetto opens')
	.option('--max-time <time>', 'fail if a file took longer', asArgument(parseDuration))
	.option('--max-memory <size>', 'fail if a file needed more', asArgument(parseSize));
command(
	'watch [target...]',
	'guided rebuilds',
	async () => (await import('./commands/watch.ts')).watch,
)
	.option('--auto', 'build each edit without waiting for a key')
	.option('--run <command>', 'a check to run after each good build');
command(
	'costs',
	'show, probe or export the learned costs',
	async () => (await import('./commands/costs.ts')).costs,
)
	.option('--probe', 'time a few tiny shards of a project that was never built')
	.option('--export <file>', 'write the costs to a file that a team can commit');
command(
	'restore',
	'take everything out again',
	async () => (await import('./commands/restore.ts')).restore,
);

handle(program.allowExcessArguments(), async () => {
	const [unknown] = program.args;
	if (unknown)
		throw new UserError(
			`There is no command ${unknown}.`,
			`The commands are: ${program.commands.map(each => each.name()).join(', ')}.`,
		);
	return (await import('./commands/open.ts')).open;
}).helpCommand(true);

try {
	await program.parseAsync();
} catch (error) {
	if (error instanceof CommanderError) {
		process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput;
	} else {
		const known = asUserError(error);
		note(`shard-tui: ${describeError(error)}`);
		if (known && program.opts()['json']) printJson({error: known.message, fix: known.fix});
		process.exitCode = known?.exitCode ?? exitCodes.failed;
	}
}
