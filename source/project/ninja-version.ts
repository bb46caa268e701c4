import {runSync} from '../support/run-sync.ts';

export type NinjaVersion = {
	release: string;
	/** Whether ready steps start by the longest chain after them, not in the file's order. */
	startsLongestChainFirst: boolean;
	/** Whether a build goes on from a log of this version, and does not compile everything. */
	keepsLog: (logVersion: number) => boolean;
};

export const readNinjaVersion = (ninja: string): NinjaVersion =>
	parseNinjaVersion(runSync(ninja, ['--version']).trim());

export function parseNinjaVersion(release: string): NinjaVersion {
	const minor = Number(/^1\.(\d+)/.exec(release)?.[1] ?? Infinity);
	return {
		release,
		startsLongestChainFirst: minor >= 12,
		keepsLog(logVersion) {
			// Up to 1.11, ninja reads any log from version 4 on, but version 7 hashes commands anew.
			if (minor <= 11) return logVersion >= 4 && logVersion <= 6;
			if (minor === 12) return logVersion === 6;
			return minor === 13 ? logVersion === 7 : logVersion >= 7;
		},
	};
}
