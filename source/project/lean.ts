import type {Flags} from '../model/compile.ts';

/** A precompiled header or module holds its own copy of each header, and is checked against it. */
const precompiles = /^-(?:include-pch|emit-pch|fmodules|fmodule-file=|fprebuilt-module-path=)/;

/** These put what the host pass instantiates, or the text of a header, into the object. */
const recordsHostPass =
	/^-(?:g(?:[1-3]|dwarf.*|gdb[1-3]?|lldb|full|split-dwarf.*|embed-source)?|fcoverage-mapping)$/;

/**
 * Whether `shard-tui build` gives a compile with these flags a lean host pass, in which clang skips
 * the bodies of kernel templates. A kernel that cannot be shown safe keeps its body even so.
 */
export function canBeLean({isClang, language, standard, words}: Flags): boolean {
	if (!isClang || language === 'c++' || standard < 2017) return false;
	return !words.some(word => precompiles.test(word) || recordsHostPass.test(word));
}
