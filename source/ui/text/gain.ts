import {basisShares} from '../../plan/explain.ts';
import type {Forecast} from '../../plan/types.ts';
import {formatPercent, formatSeconds} from '../../support/text.ts';
import type {Outlook} from '../../workspace/outlook.ts';
import type {Tone} from '../theme.ts';

/** Times that differ by less than this factor count as equal. */
const noise = 1.05;

export function compareTimes(original: number, ours: number): {text: string; tone: Tone} {
	if (original > ours * noise)
		return {text: `${(original / ours).toFixed(1)}x faster`, tone: 'good'};
	if (ours > original * noise)
		return {text: `${(ours / original).toFixed(1)}x slower`, tone: 'warning'};
	return {text: 'about the same', tone: 'plain'};
}

/** The least certain kind of cost that a real part of the forecast rests on. */
export function describeMainBasis(forecast: Forecast): string {
	const shares = basisShares(forecast);
	const basis = (['guessed', 'learned'] as const).find(name => shares[name] > 0.2) ?? 'measured';
	return shares[basis] > 0.995 ? basis : `${formatPercent(shares[basis])} ${basis}`;
}

const sourceNames = [
	['splitting', 'splitting'],
	['merging', 'merging'],
	['lean', 'lean host pass'],
	['turnedOff', 'turned off'],
	['memory', 'memory limit'],
] as const;

/**
 * What each source takes from the build's time, or adds to it. Those that do neither are left
 * out.
 */
export function describeGains({gains, baselineSeconds}: Outlook): string[] {
	const least = Math.max(0.05, baselineSeconds / 1000);
	return sourceNames.flatMap(([source, name]) => {
		const saved = gains[source];
		if (Math.abs(saved) < least) return [];
		return `${name} ${saved > 0 ? '-' : '+'}${formatSeconds(Math.abs(saved))}`;
	});
}
