type Environment = Record<string, string | undefined>;

const editsVariable = 'CCC_OVERRIDE_OPTIONS';
const ownEditsVariable = 'SHARD_TUI_OWN_CLANG_EDITS';

/**
 * The environment that makes every clang append these options, after any edits of the user's own.
 * No command line changes, so nothing recompiles. An option cannot hold a space.
 */
export function appendingClangOptions(
	options: string[],
	inherited: Environment,
): Record<string, string> {
	if (options.length === 0) return {};
	// A leading # keeps clang from printing each edit.
	const own = `#${inherited[editsVariable]?.replace(/^#/, '') ?? ''}`;
	const edits = [own, ...options.map(option => `+${option}`)];
	return {[editsVariable]: edits.join(' '), [ownEditsVariable]: own};
}

/** For a step of the build that asks clang about the real files, and so must undo the above. */
export function withoutAppendedClangOptions(inherited: Environment): Record<string, string> {
	const own = inherited[ownEditsVariable];
	return own === undefined ? {} : {[editsVariable]: own};
}
