import type {Toolchain} from '../model/compile.ts';

export const defaultHostShare = 0.35;

/** The share of a host pass that the lean pass saves, until both were timed. */
const leanSaving = 0.65;

export const guessLeanFactor = (hostShare = defaultHostShare): number => 1 - leanSaving * hostShare;

/** CPU time relative to a compile for one architecture. */
export const passWeight = (
	{devicePasses}: Pick<Toolchain, 'devicePasses'>,
	hostShare = defaultHostShare,
): number => hostShare + (1 - hostShare) * Math.max(1, devicePasses);

/** Wall time and memory relative to CPU time and memory, where device passes run side by side. */
export function concurrency(
	{devicePasses, threads}: Pick<Toolchain, 'devicePasses' | 'threads'>,
	hostShare = defaultHostShare,
): {wall: number; memory: number} {
	const passes = Math.max(1, devicePasses);
	const rounds = passWeight({devicePasses: Math.ceil(passes / threads)}, hostShare);
	return {wall: rounds / passWeight({devicePasses}, hostShare), memory: Math.min(passes, threads)};
}

/** From a cost for one architecture to a compile of the build. */
export type Scale = {
	/** Wall seconds for each second of a plain cost, and of a lean one. */
	plainTime: number;
	leanTime: number;
	memory: number;
	/** CPU seconds per wall second. */
	cores: number;
};

export function scaleOf(toolchain: Toolchain, hostShare: number, leanFactor: number): Scale {
	const {wall, memory} = concurrency(toolchain, hostShare);
	const plainTime = passWeight(toolchain, hostShare) * wall;
	// The host pass runs once, so the lean pass saves the same for any number of architectures.
	const leanTime = (plainTime - (1 - leanFactor)) / leanFactor;
	return {plainTime, leanTime, memory, cores: 1 / wall};
}
