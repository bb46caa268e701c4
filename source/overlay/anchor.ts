import {digest} from '../support/files.ts';

const symbolOf = (file: string): string => `shard_tui_link_${digest(file)}`;

/**
 * A linker takes a whole object from an archive when it needs any part of it. So that it still
 * takes all of a source, its stand-in and its shards each define a symbol that names the other's.
 */
export function renderAnchor(file: string, partners: string[]): string {
	const symbols = [file, ...partners].map(symbolOf);
	const declarations = symbols.map(
		symbol =>
			`extern "C" __attribute__((visibility("hidden"))) const void* const ${symbol}[]; // NOLINT`,
	);
	return [
		'',
		'#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)',
		...declarations,
		`const void* const ${symbolOf(file)}[] = {${symbols.join(', ')}}; // NOLINT`,
		'#endif',
		'',
	].join('\n');
}
