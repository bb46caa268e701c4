import {type Strategy, strategies} from '../../model/choices.ts';
import {type Precision, parsePrecision, precisions} from '../../model/precision.ts';
import {unique} from '../../support/collections.ts';

/*
Values as people type them, for flags and config alike. Each parser throws a RangeError that says
what it expected.
*/

const maximumCount = 100_000;

export function parseCount(value: string | number): number {
	const count = /^\s*\d+\s*$/.test(String(value)) ? Number(value) : 0;
	if (count < 1 || count > maximumCount)
		throw new RangeError(`Expected a whole number from 1 to ${maximumCount}, got ${value}.`);
	return count;
}

export function parseSize(value: string | number): number {
	const [, amount, unit] = /^(\d+(?:\.\d+)?)\s*([kmgt])(?:i?b)?$/i.exec(String(value).trim()) ?? [];
	const bytes = unit ? Number(amount) * 1024 ** ('kmgt'.indexOf(unit.toLowerCase()) + 1) : 0;
	if (bytes < 1)
		throw new RangeError(`Expected a size with its unit, such as 64G or 512 MiB, got ${value}.`);
	return Math.round(bytes);
}

export function parseDuration(value: string): number {
	const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)\s*(s|m|min|h)?$/i.exec(value.trim()) ?? [];
	if (!amount) throw new RangeError(`Expected a time such as 90s or 5m, got ${value}.`);
	return Number(amount) * 60 ** 'smh'.indexOf(unit.charAt(0).toLowerCase());
}

export function parseStrategy(value: string): Strategy {
	const strategy = strategies.find(name => name === value.trim().toLowerCase());
	if (!strategy) throw new RangeError(`Expected ${strategies.join(', ')}, got ${value}.`);
	return strategy;
}

/** CMake's and older YAML's spellings count too. Undefined for any other text. */
export function asBoolean(value: boolean | string): boolean | undefined {
	const word = String(value).trim().toLowerCase();
	if (['true', 'yes', 'on'].includes(word)) return true;
	return ['false', 'no', 'off'].includes(word) ? false : undefined;
}

export function parseBoolean(value: boolean | string): boolean {
	const parsed = asBoolean(value);
	if (parsed === undefined) throw new RangeError(`Expected true or false, got ${value}.`);
	return parsed;
}

export type Listed = string | number | Array<string | number>;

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

const amdArchitecture = /^(?:gfx[\da-z-]+(?::[a-z]+[+-])*|amdgcnspirv)$/;
const nvidiaArchitecture = /^\d+[af]?(?:-real|-virtual)?$/;

/** `all` gives no architectures, which means the project's own. */
export function parseArchitectures(value: Listed): string[] {
	const names = parseList(value);
	if (names.some(name => name.toLowerCase() === 'all')) return [];
	return unique(names.map(parseArchitecture));
}

export function parseArchitecture(name: string): string {
	const architecture = name
		.toLowerCase()
		.replace(/^(?:sm|compute)_?/, '')
		.replace(/^(\d+)\.(\d)/, '$1$2');
	if (amdArchitecture.test(architecture) || nvidiaArchitecture.test(architecture))
		return architecture;
	throw new RangeError(
		`Expected an architecture such as gfx90a, gfx90a:xnack+, 80 or 90a, got ${name}.`,
	);
}
