import path from 'node:path';
import {optionValues} from '../project/options.ts';

const hostTools = new Set(['cc1plus', 'cc1', 'cudafe++']);
const portableTarget = 'amdgcnspirv';

/** The pass that a compiler process runs; undefined for drivers, preprocessors and host linkers. */
export function passOf(words: string[]): string | undefined {
	const tool = path.basename(words[0] ?? '');
	if (words.includes('-E')) return undefined;
	if (words[1] === '-cc1') return words.includes('-fcuda-is-device') ? clangDevice(words) : 'host';
	if (tool === 'cicc' || tool === 'ptxas') return nvidiaDevice(words);
	// Clang's new offload driver leaves a device's code generation to the linker.
	if (/^(?:ld\.)?lld\b/.test(tool)) return /\bmcpu=(gfx[\w-]+)/.exec(words.join(' '))?.[1];
	if (tool.includes('llvm-spirv')) return portableTarget;
	return hostTools.has(tool) ? 'host' : undefined;
}

function clangDevice(words: string[]): string {
	const [triple = ''] = optionValues(words, '-triple');
	if (triple.startsWith('spirv')) return portableTarget;
	return optionValues(words, '-target-cpu')[0] ?? 'device';
}

function nvidiaDevice(words: string[]): string {
	const [architecture = ''] = optionValues(words, '-arch', '--gpu-name');
	return architecture.replace(/^compute_/, 'sm_') || 'device';
}
