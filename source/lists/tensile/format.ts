import fs from 'node:fs';
import path from 'node:path';
import {quote} from 'shlex';
import {generic, processorOf} from '../../model/architecture.ts';
import {parsePrecision} from '../../model/precision.ts';
import {sum} from '../../support/collections.ts';
import {displayPath, isReadable, statOf} from '../../support/files.ts';
import {plural} from '../../support/text.ts';
import {NotUnderstood} from '../scanner/code.ts';
import type {TableFormat} from '../tables.ts';

const maximumLogicBytes = 256 * 2 ** 20;

/** In the order of Tensile's DataType table, which logic files index. */
const dataTypes = [
	'f32',
	'f64',
	'c32',
	'c64',
	'f16',
	'i8',
	'i32',
	'bf16',
	'i8',
	'xf32',
	'f8',
	'bf8',
	'f8',
	'bf8',
];
const letters: Record<string, string> = {
	s: 'f32',
	d: 'f64',
	c: 'c32',
	z: 'c64',
	h: 'f16',
	b: 'bf16',
	x: 'xf32',
	b8: 'bf8',
};

function isLogicFile(file: string): boolean {
	const head = Buffer.alloc(2048);
	const descriptor = fs.openSync(file, 'r');
	try {
		return /^(?:\xEF\xBB\xBF)?(?:- \{?\s*MinimumRequiredVersion|MinimumRequiredVersion|ArchitectureName):/m.test(
			head.toString('latin1', 0, fs.readSync(descriptor, head)),
		);
	} finally {
		fs.closeSync(descriptor);
	}
}

type Sections = {architecture: string; problem: string; solutions: string};

/** Cuts the file at its top level by layout alone: parsing a large one as YAML takes seconds. */
function sectionsOf(text: string): Partial<Sections> {
	if (/^- /m.test(text.slice(0, text.indexOf('MinimumRequiredVersion')))) {
		const [, , , architecture, , problem, solutions] = `\n${text}`.split('\n- ', 7);
		return {architecture, problem, solutions: solutions && `\n  ${solutions}`};
	}
	const section = (name: string): string | undefined => {
		const start = text.search(new RegExp(`^${name}:`, 'm'));
		return start < 0
			? undefined
			: text.slice(start + name.length + 1).split(/\n(?=[A-Za-z])/, 1)[0];
	};
	return {
		architecture: section('ArchitectureName'),
		problem: section('ProblemType'),
		solutions: section('Solutions'),
	};
}

function countItems(block: string): number {
	const marker = /\n *- /.exec(block)?.[0];
	let count = 0;
	for (
		let offset = marker ? block.indexOf(marker) : -1;
		offset >= 0;
		offset = block.indexOf(marker!, offset + 1)
	)
		count++;
	return count;
}

/** Tensile's library logic files, as a positional list or a map. */
export const tensileFormat: TableFormat = {
	name: 'tensile',
	mayHold: file => /\.ya?ml$/.test(file),
	read(file, tree) {
		if (!isReadable(file) || !isLogicFile(file)) return [];
		if (statOf(file)!.size > maximumLogicBytes)
			throw new NotUnderstood(file, 1, 'the file is larger than the limit of 256 MB');
		const {
			architecture,
			problem = '',
			solutions,
		} = sectionsOf(fs.readFileSync(file, 'latin1').replace(/^\xEF\xBB\xBF/, ''));
		const dataType = /\bDataType: *['"]?(\w+)/.exec(problem)?.[1];
		if (!architecture || !solutions || !dataType)
			throw new NotUnderstood(
				file,
				1,
				'this logic file lacks its architecture, data type or solutions',
			);
		const rows = countItems(solutions);
		const named = /gfx\w+/.exec(architecture)?.[0];
		const arch = !named || named === 'gfx000' ? generic : named;
		const precision =
			dataTypes[Number(dataType)] ??
			parsePrecision(dataType) ??
			letters[dataType.toLowerCase()] ??
			dataType;
		const {name} = path.parse(file);
		return [
			{
				name,
				path: file,
				format: 'tensile',
				hasOwnCells: false,
				isBuiltByProject: true,
				isEditedInPlace: false,
				rows,
				entries: [
					{
						key: displayPath(tree.root, file),
						arch,
						precision,
						count: rows,
						parameters: {},
						place: displayPath(tree.root, file),
					},
				],
			},
		];
	},
	explain(tables, {arch = [], precision = [], jobs}) {
		const entries = tables.flatMap(table => table.entries);
		const chosen = entries.filter(
			entry =>
				arch.length === 0 || entry.arch === generic || arch.map(processorOf).includes(entry.arch),
		);
		const options = [
			`--architecture=${quote(arch.join(';') || 'all')}`,
			...(arch.length === 1 ? [] : ['--separate-architectures']),
			...(jobs ? [`--jobs=${jobs}`] : []),
		];
		const unwanted =
			precision.length > 0
				? chosen.filter(entry => !precision.some(name => name === entry.precision))
				: [];
		return [
			'Tensile builds its library in one ninja step, so shards gain nothing there',
			`${plural(
				sum(chosen, entry => entry.count),
				'solution',
			)} in ${plural(chosen.length, 'logic file')}: TensileCreateLibrary ${options.join(' ')}`,
			...(unwanted.length > 0
				? [
						`Tensile has no option for precision: keep ${plural(unwanted.length, 'logic file')} of other precisions out of its logic path`,
					]
				: []),
		];
	},
};
