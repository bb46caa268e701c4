import type {Flags} from '../model/compile.ts';

/**
 * Whether `shard-tui build` gives a compile with these flags a lean host pass, in which clang skips
 * the bodies of kernel templates. A file that cannot be shown safe keeps them even so.
 */
export const canBeLean = (flags: Flags): boolean =>
	flags.isClang && flags.language !== 'c++' && flags.standard >= 2017 && !recordsHeaders(flags);

const precompiles = /^-(?:include-pch|emit-pch|fmodules$|fmodule-file=|fprebuilt-module-path=)/;
const debugLevel = /^-g(?:\d|dwarf(?:-\d)?|gdb\d?|lldb|full|line-(?:tables|directives)-only|mlt)?$/;

/** Debug information, coverage maps and precompiled headers hold checksums or places of headers. */
export function recordsHeaders({words}: Flags): boolean {
	const level = words.findLast(word => debugLevel.test(word));
	if (level !== undefined && !level.endsWith('0')) return true;
	return words.some(word => precompiles.test(word) || word === '-fcoverage-mapping');
}
