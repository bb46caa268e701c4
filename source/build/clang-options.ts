/**
 * The environment that makes every clang append these options, after any edits of the user's own.
 * No command line changes, so nothing recompiles. An option cannot hold a space.
 */
export function appendingClangOptions(
	options: string[],
	environment: Record<string, string | undefined>,
): Record<string, string> {
	if (options.length === 0) return {};
	// A leading # keeps clang from printing each edit.
	const own = environment['CCC_OVERRIDE_OPTIONS']?.replace(/^#/, '') ?? '';
	const edits = [own, ...options.map(option => `+${option}`)];
	return {CCC_OVERRIDE_OPTIONS: `#${edits.join(' ').trim()}`};
}
