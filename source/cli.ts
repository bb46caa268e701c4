#!/usr/bin/env node
import {enableCompileCache} from 'node:module';
import {CommanderError} from 'commander';
import {clearStatus, note, printJson} from './commands/output.ts';
import {createProgram} from './commands/program.ts';
import {asUserError, describeError, exitCodes} from './support/errors.ts';

enableCompileCache();
const program = createProgram();
try {
	await program.parseAsync();
} catch (error) {
	process.exitCode = reportError(error);
} finally {
	clearStatus();
}

/** Returns the exit code. */
function reportError(error: unknown): number {
	const wantsJson = process.argv.includes('--json');
	if (error instanceof CommanderError) {
		// Commander has printed its message, or the help.
		if (error.exitCode === 0) return exitCodes.done;
		const message = error.message.replace(/^error: /, '');
		if (wantsJson) printJson({error: message, fix: 'See shard-tui --help.'});
		return exitCodes.badInput;
	}

	note(`shard-tui: ${describeError(error)}`);
	const known = asUserError(error);
	if (known && wantsJson) printJson({error: known.message, fix: known.fix});
	return known?.exitCode ?? exitCodes.failed;
}
