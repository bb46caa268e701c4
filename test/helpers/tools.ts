import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';

export const repository = path.resolve(import.meta.dirname, '../..');
export const cli = path.join(repository, 'dist/cli.js');

export const which = name =>
	process.env.PATH.split(':')
		.map(directory => path.join(directory, name))
		.find(file => fs.existsSync(file));

/** A tool from SHARD_TUI_NEWER_TOOLS: a directory with CMake 4, ninja 1.13 and sccache. */
export const newer = name =>
	path.join(process.env.SHARD_TUI_NEWER_TOOLS ?? 'SHARD_TUI_NEWER_TOOLS', name);

/**
 * A test that needs these tools. Without one it is skipped for a user, and fails in CI. Such tests
 * take turns within a file, and two files run at a time.
 */
export function testWith(...tools) {
	const missing = tools.filter(tool => !(tool.includes('/') ? fs.existsSync(tool) : which(tool)));
	if (missing.length === 0) return test.serial;
	return (title, body) =>
		process.env.CI
			? test(title, t => t.fail(`Install ${missing.join(', ')}`))
			: test.skip(`${title} (needs ${missing.join(', ')})`, body);
}

/** The processes whose command line holds this text. */
export const processesWith = text =>
	fs.readdirSync('/proc').filter(pid => {
		try {
			return /^\d+$/.test(pid) && fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
		} catch {
			return false;
		}
	});
