import {applyEdits} from '../../lists/scanner/code.ts';
import type {KernelBody, KernelMacro} from './kernels.ts';

export type CopyRequest = {
	/** One character is a byte. */
	raw: string;
	bodies: KernelBody[];
	macros: ReadonlyMap<string, KernelMacro>;
	/** The file names of the sources that must still instantiate these kernels. */
	plainSources: string[];
	/** Tells this copy's macros from those of other copies. */
	id: string;
	/** A path under which the compiler finds the real file. */
	original: string;
};

/** In the error that a compile gives when the real file is newer than its copy. */
export const outdatedMarker = 'shard_tui_outdated';

const isGpuCompile =
	'(defined(__HIP__) || defined(__CUDA__)) && __cplusplus >= 201703L' +
	' && !defined(__HIP_DEVICE_COMPILE__) && !defined(__CUDA_ARCH__)';

/** The file with each kernel's body inside `if constexpr (false) { … }`, on the same lines. */
export function renderLeanCopy(request: CopyRequest): Buffer {
	const {raw, bodies, id, original} = request;
	const markers = [...new Set(bodies.map(({marker}) => marker))];
	const opening = (marker: string): string => `shard_tui_skip_${id}_${markers.indexOf(marker)}`;
	const preamble = [
		'#pragma clang diagnostic push',
		'#pragma clang diagnostic error "-Weverything"',
		`#pragma GCC dependency "${original}" ${outdatedMarker}`,
		'#pragma clang diagnostic ignored "-Weverything"',
		'#define shard_tui_quote(...) #__VA_ARGS__',
		'#define shard_tui_expand(...) shard_tui_quote(__VA_ARGS__)',
		`#if ${isGpuCompile}`,
		...markers.map(marker => `#define ${opening(marker)} ${skipping(marker, request)}`),
		'#else',
		...markers.map(marker => `#define ${opening(marker)} {`),
		'#endif',
		'#pragma clang diagnostic pop',
		'#line 1',
	];
	const edits = bodies.flatMap(({open, close, marker}) => [
		{start: open + 1, end: open + 1, text: ` ${opening(marker)} `},
		{start: close, end: close, text: '}'},
	]);
	const text = applyEdits(raw, edits).replace(/^\xEF\xBB\xBF/, '');
	return Buffer.concat([Buffer.from(`${preamble.join('\n')}\n`), Buffer.from(text, 'latin1')]);
}

/** The `__shared__` variable is an error in a host function, should one pass for a kernel. */
function skipping(marker: string, {macros, plainSources}: CopyRequest): string {
	const macro = macros.get(marker);
	const reasonsToKeep = [...plainSources.map(isCompiling), ...(macro ? [meansOther(macro)] : [])];
	return [
		'_Pragma("clang diagnostic push")',
		String.raw`_Pragma("clang diagnostic ignored \"-Weverything\"")`,
		...(macro
			? []
			: ['if constexpr (false) { __attribute__((shared)) char shard_tui_in_kernel; }']),
		`if constexpr (${reasonsToKeep.join(' || ') || 'false'}) {`,
		'_Pragma("clang diagnostic pop")',
	].join(' ');
}

/** By the end of the path, which ccache and -ffile-prefix-map leave alone. */
function isCompiling(name: string): string {
	const literal = JSON.stringify(name);
	const extra = `(sizeof(__BASE_FILE__) - sizeof(${literal}))`;
	const isLongEnough = `sizeof(__BASE_FILE__) >= sizeof(${literal})`;
	return `(${isLongEnough} && !__builtin_strcmp(&__BASE_FILE__[${extra}], ${literal}))`;
}

/** Under other flags, the macro may make an ordinary function. */
const meansOther = ({call, replacement}: KernelMacro): string =>
	`__builtin_strcmp(shard_tui_expand(${call}), shard_tui_expand(${replacement})) != 0`;
