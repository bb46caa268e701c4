import {type Precision, parsePrecision, precisions} from '../../model/precision.ts';
import {unique} from '../../support/collections.ts';

/* Values as people type them, for flags and config alike. Each parser throws a RangeError that says what it expected. */

export const maximumCount = 100_000;

export function parseCount(value: string | number): number {
	const count = /^\s*\d+\s*$/.test(String(value)) ? Number(value) : 0;
	if (count < 1 || count > maximumCount)
		throw new RangeError(`Expected a whole number from 1 to ${maximumCount}, got ${value}.`);
	return count;
}

export function parseSize(value: string | number): number {
	const match = /^(\d+(?:\.\d+)?)\s*([kmgt])(?:i?b)?$/i.exec(String(value).trim());
	const bytes = match
		? Math.round(Number(match[1]) * 1024 ** ('kmgt'.indexOf(match[2]!.toLowerCase()) + 1))
		: 0;
	if (bytes === 0)
		throw new RangeError(`Expected a size with its unit, such as 64G or 512 MiB, got ${value}.`);
	return bytes;
}

export function parseDuration(value: string): number {
	const match = /^(\d+(?:\.\d+)?)\s*(s|m|min|h)?$/i.exec(value.trim());
	if (!match) throw new RangeError(`Expected a time such as 90s or 5m, got ${value}.`);
	return Number(match[1]) * 60 ** 'smh'.indexOf(match[2]?.[0]?.toLowerCase() ?? 's');
}

type Listed = string | number | Array<string | number>;

export const parseList = (value: Listed): string[] =>
	unique(
		[value]
			.flat()
			.flatMap(item => String(item).split(/[,;\s]+/))
			.filter(Boolean),
	);

/** `all` gives no precisions, which means no restriction. */
export function parsePrecisions(value: Listed): Precision[] {
	const names = parseList(value);
	if (names.some(name => name.toLowerCase() === 'all')) return [];
	return unique(
		names.map(name => {
			const precision = parsePrecision(name);
			if (!precision)
				throw new RangeError(`Expected all, or some of ${precisions.join(', ')}, got ${name}.`);
			return precision;
		}),
	);
}

export function parseArchitectures(value: Listed): string[] {
	return parseList(value).map(name => {
		const architecture = name
			.toLowerCase()
			.replace(/^(?:sm|compute)_?/, '')
			.replace(/^(\d+)\.(\d)/, '$1$2');
		if (/^(?:gfx[\da-z-]+(?::[a-z]+[+-])*|\d+[af]?(?:-real|-virtual)?)$/.test(architecture))
			return architecture;
		throw new RangeError(
			`Expected an architecture such as gfx90a, gfx90a:xnack+, 80 or 90a, got ${name}.`,
		);
	});
}
