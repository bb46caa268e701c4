import type {Entry} from '../../../lists/tables.ts';
import {anyArchitecture} from '../../../model/architecture.ts';
import {formatCount, plural} from '../../../support/text.ts';
import type {Grid} from '../../../workspace/grid.ts';
import {describeParameters} from '../../text/choices.ts';
import {type Paragraph, paragraphs} from '../../text/paragraphs.ts';

/** On a heading, one of the two is undefined. */
export type GridCursor = {arch: string | undefined; precision: string | undefined};

const mostEntries = 50;

/** What Space does at the cursor, or where the cell's parameters come from. */
export function explainCursor(grid: Grid, cursor: GridCursor): Paragraph[] {
	return paragraphs(grid.hasOwnCells ? explainCell(grid, cursor) : explainToggle(grid, cursor));
}

function explainToggle(grid: Grid, {arch, precision}: GridCursor): string[] {
	const wholeLines = 'All architectures share one host pass, so whole rows and columns toggle.';
	if (precision === undefined) {
		if (arch === undefined)
			return ['Each cell counts the instances that its row turns off.', wholeLines];
		return [
			`Space ${grid.isArchitectureOn(arch) ? 'stops' : 'starts'} compiling for ${arch}.`,
			wholeLines,
		];
	}
	const count = plural(grid.toggleCount(precision), 'instance');
	const {kept} = grid.cell(arch ?? grid.architectures[0] ?? anyArchitecture, precision);
	return [
		`Space turns ${grid.isPrecisionOn(precision) ? 'off' : 'on'} ${count}.`,
		kept > 0
			? `${formatCount(kept)} more name ${precision}, but stay: they mix types, or cannot be left out.`
			: 'g keeps only the generic instances, which support every problem.',
	];
}

function explainCell(grid: Grid, {arch, precision}: GridCursor): string[] {
	if (arch === undefined || precision === undefined)
		return ['The exact architecture (*) wins over generic. Precision never falls back.'];
	const {entries} = grid.cell(arch, precision);
	if (entries.length === 0) return [`No entry for ${precision}: precision never falls back.`];
	return entries.slice(0, mostEntries).map(entry => describeEntry(entry, arch));
}

function describeEntry({key, arch: own, count, parameters, place}: Entry, arch: string): string {
	const rule = own === anyArchitecture && arch !== own ? 'generic fallback' : `${own} rule`;
	return `${key}: ${count === 0 ? 'off' : describeParameters(parameters)}, by the ${rule} at ${place}`;
}
