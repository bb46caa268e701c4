import {runTool} from './tool.ts';

const demanglers = [['c++filt', '--no-recurse-limit'], ['c++filt'], ['llvm-cxxfilt']];

/** The names as C++ spells them, in the same order. Without a demangler they stay as they are. */
export async function demangle(names: string[]): Promise<string[]> {
	if (!names.some(name => name.startsWith('_Z'))) return names;
	for (const words of demanglers) {
		const {failed, stdout} = await runTool(words, {input: `${names.join('\n')}\n`});
		const lines = stdout.split('\n').slice(0, -1);
		if (!failed && lines.length === names.length) return lines;
	}

	return names;
}

const longestName = 300;

/** A demangled name, cut to fit in a sentence. */
export const shorten = (name: string): string =>
	name.length > longestName ? `${name.slice(0, longestName)}...` : name;

const perFileNamespace = /(\d+)(?=_GLOBAL__N__|_INTERNAL_)/;
const perFileSuffix = /(?:\.(?:static|intern|anon|lto_priv|llvm)\.\w+|__(?:static|intern)__\w+)$/;

/** A symbol's name without the parts that compilers derive from the name of the file. */
export function stableName(name: string): string {
	let rest = name.replace(perFileSuffix, '');
	const prefix = /^__nv_static_(\d+)_/.exec(rest);
	if (prefix) rest = rest.slice(prefix[0].length + Number(prefix[1]) + 1);

	let stable = '';
	for (let match = perFileNamespace.exec(rest); match; match = perFileNamespace.exec(rest)) {
		// The length has two or three digits. Any before them end the previous name.
		const length = /(?:1\d\d|\d\d)$/.exec(match[0])?.[0] ?? match[0];
		const start = match.index + match[0].length;
		stable += `${rest.slice(0, start - length.length)}12_GLOBAL__N_1`;
		rest = rest.slice(start + Number(length));
	}

	return stable + rest;
}

/** Whether a variable's symbol has this identifier as its last name. */
export function isNamed(name: string, identifier: string): boolean {
	const start = name.lastIndexOf(`${identifier.length}${identifier}`);
	if (start < 0) return name === identifier;
	const rest = name.slice(start + String(identifier.length).length + identifier.length);
	return /^(?:B5cxx11)?(?:I.*E)?E?(?:_\d|__\d+_)?$/.test(rest);
}

/** Every name that generated code defines holds this. */
export const isGenerated = (name: string): boolean => name.includes('shard_tui_');

const toolchainNames = [
	// The standard streams are set up once, however many files ask for it.
	/^_ZStL8__ioinit$/,
	// Labels, and the bookkeeping of the linker and of thread-local variables.
	/^__tls_guard$|^DW\.ref\.|^__dso_handle$|^_GLOBAL_OFFSET_TABLE_$|^\.L|^__unnamed_/,
	// Each object registers its own kernels with the GPU runtime.
	/^\.?(?:__)?(?:hip|cuda)[_.](?:module_[cd]tor|fatbin|gpubin|cuid|register)|^__fatbinwrap/,
	/__nv_|__cuda[A-Z]|__fatDeviceText|__module_id_str|^_Z(?:GV)?ZL?\d+__device_stub_/,
	// With -rdc, the device linker reads from each object which device names its host code uses.
	/^hostRef(?:Kernel|Device|Constant)Array(?:In|Ex)ternalLinkage$/,
	// Counters and descriptions for coverage and sanitizers are summed or looked up by address.
	/^_*(?:gcov|llvm_gcov|llvm_prof|prof[cdn]_|covrec_|sancov|odr_asan|asan_|ubsan_)/,
	/^(?:[amt]|hwa)san\.module_[cd]tor|^_(?:GLOBAL__)?sub_[ID]_00(?:099|100|101)_/,
];

/**
 * Whether the compiler made this for its own runtime, so that more or fewer copies change nothing.
 */
export const isToolchainName = (name: string): boolean =>
	toolchainNames.some(pattern => pattern.test(name));
