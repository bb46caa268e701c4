import wrapAnsi from 'wrap-ansi';
import {placeOf} from '../lists/describe.ts';
import type {Item} from '../plan/types.ts';
import {sectionLines} from '../profile/exports.ts';
import {headline, reportSections} from '../profile/report.ts';
import type {BuildRecord} from '../state/history.ts';
import {cached} from '../support/collections.ts';
import {formatSeconds, printable} from '../support/text.ts';
import {bindingsOn} from './keys.ts';
import type {Lines, ScreenName} from './state.ts';
import {accent, bad, fit, good, strong, subdued} from './theme.ts';

/** Laid out once for each width, since a page may be long and every scroll asks for it. */
export function page(layOut: Lines): Lines {
	const byWidth = new Map<number, string[]>();
	return width => cached(byWidth, width, () => layOut(width));
}

export const wrapped = (lines: string[], width: number): string[] =>
	lines
		.flatMap(line => printable(line).split('\n'))
		.flatMap(line =>
			/^[ -~]*$/.test(line) && line.length <= width
				? line
				: wrapAnsi(line, width, {hard: true, trim: false}).split('\n'),
		);

export const textPage = (lines: string[]): Lines => page(width => wrapped(lines, width));

export const diffPage = (notes: string[], diff: string[]): Lines =>
	page(width => [
		...wrapped([...notes, ''], width),
		...diff.flatMap(line =>
			wrapped([line], width).map(
				line.startsWith('+') ? good : line.startsWith('-') ? bad : subdued,
			),
		),
	]);

export const helpPage = (screen: ScreenName): Lines =>
	page(() =>
		bindingsOn(screen).map(([, {keys, does}]) => `${accent(fit(keys.join(' '), 10))}${does}`),
	);

const instancesShown = 2000;

export const instancesPage = (root: string, items: Item[]): Lines =>
	page(width => [
		subdued("Each row's shared cost, then what each use of it adds"),
		...items.slice(0, instancesShown).flatMap(({instance, group, seconds}, index) => {
			const place = placeOf(root, instance).replace(/.*\//, '');
			const row = (): string[] => [
				`${strong(formatSeconds(group.seconds).padStart(6))} ${accent(fit(place, Math.min(place.length, width - 18), 'start'))} ${subdued(group.basis)}`,
				...wrapped([instance.text], width - 7).map(line => `       ${line}`),
			];
			const use = subdued(
				`${`+${formatSeconds(seconds)}`.padStart(12)} ${fit(instance.context || instance.list, width - 13, 'middle')}`,
			);
			return [...(items[index - 1]?.group === group ? [] : row()), use];
		}),
		...(items.length > instancesShown ? [`…and ${items.length - instancesShown} more`] : []),
	]);

export const reportPage = (record: BuildRecord, earlier: BuildRecord | undefined): Lines =>
	page(width => [
		headline(record),
		...reportSections(record, width, earlier).flatMap(section => [
			'',
			strong(section.title),
			...wrapped(sectionLines(section, width), width),
		]),
	]);
