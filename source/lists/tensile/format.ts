import path from 'node:path';
import {quote} from 'shlex';
import {anyArchitecture, processorOf} from '../../model/architecture.ts';
import type {Choices} from '../../model/choices.ts';
import {groupBy, sum} from '../../support/collections.ts';
import {displayPath} from '../../support/files.ts';
import {plural} from '../../support/text.ts';
import type {Entry, TableFormat} from '../tables.ts';
import {readLogicFile} from './logic-file.ts';
import {unknownType} from './types.ts';

/** The library logic files of Tensile and TensileLite. An instance is a solution. */
export const tensileFormat: TableFormat = {
	name: 'tensile',
	mayHold: file => /\.ya?ml$/.test(file),

	read(file, tree) {
		const logic = readLogicFile(file);
		if (!logic) return [];
		const {solutions: count, generator, ...cell} = logic;
		const place = displayPath(tree.root, file);
		const table = {
			name: path.parse(file).name,
			path: file,
			format: tensileFormat.name,
			hasOwnCells: false,
			isBuiltByProject: true,
			isEditedInPlace: false,
			rows: count,
			entries: [{...cell, key: place, count, parameters: {generator}, place}],
		};
		return [table];
	},

	explain(tables, choices) {
		const entries = tables.flatMap(table => table.entries);
		const byGenerator = groupBy(entries, entry => entry.parameters['generator'] === 'TensileLite');
		return [...byGenerator].flatMap(([isLite, own]) => explainGenerator(own, isLite, choices));
	},
};

function explainGenerator(entries: Entry[], isLite: boolean, choices: Choices): string[] {
	const {arch = [], precision = []} = choices;
	const name = isLite ? 'TensileLite' : 'Tensile';
	const processors = [anyArchitecture, ...arch.map(processorOf)];
	const chosen = entries.filter(entry => arch.length === 0 || processors.includes(entry.arch));
	const solutions = sum(chosen, entry => entry.count);
	const counts = `${plural(solutions, 'solution')} in ${plural(chosen.length, 'logic file')}`;
	const lines = [
		`${name} builds its library in one ninja step, so shards gain nothing there`,
		`${counts}: TensileCreateLibrary ${optionsFor(choices, isLite).join(' ')}`,
	];

	const unwanted = precision.length > 0 ? chosen.filter(entry => !isWanted(entry, precision)) : [];
	if (unwanted.length === 0) return lines;
	const files = `${plural(unwanted.length, 'logic file')} of other precisions`;
	const how = isLite ? 'out with --logic-filter, a glob on their paths' : 'out of its logic path';
	return [...lines, `${name} has no option for precision: keep ${files} ${how}`];
}

function optionsFor({arch = [], jobs}: Choices, isLite: boolean): string[] {
	const options = [`--architecture=${quote(arch.join(';') || 'all')}`];
	if (!isLite && arch.length !== 1) options.push('--separate-architectures');
	if (jobs) options.push(`--jobs=${jobs}`);
	return options;
}

/** A file is wanted for any of its types, and whenever one is not known. */
const isWanted = ({precision, otherPrecisions = []}: Entry, chosen: string[]): boolean =>
	[precision, ...otherPrecisions].some(name => name === unknownType || chosen.includes(name));
