import {groupBy, range, sum, uniqueBy} from '../../support/collections.ts';
import {displayPath} from '../../support/files.ts';
import {plural} from '../../support/text.ts';
import type {Entry, Table, TableFormat} from '../tables.ts';
import {showValue} from './python.ts';
import {isCompiledAtRunTime, type Row, readRows, settableFields} from './reader.ts';
import {readRules} from './rules.ts';

const functionPoolFiles = {byDefault: 8, mostShown: 64};

const builtAhead = 'ahead';

/** rocFFT's tables of `NS(...)` rows, in its generator or in its `config_*.py` files. */
export const rocfftFormat: TableFormat = {
	name: 'rocfft',
	mayHold: file => file.endsWith('.py'),

	read(file, tree) {
		const text = tree.text(file);
		if (!text.includes('NS(') || !/\bfactors\s*=/.test(text)) return [];
		const tables = groupBy(readRows(file, text, readRules(file, tree)), row => row.table);
		return Array.from(tables, ([name, rows]) => describeTable(name, rows, file, tree.root));
	},

	explain(tables, _choices, cache) {
		const entries = tables.flatMap(table => table.entries);
		const ahead = sum(entries, entry => Number(entry.parameters['built'] === builtAhead));
		const kernels = `${ahead} of ${plural(entries.length, 'kernel')}`;
		const files = Number(cache?.get('ROCFFT_FUNCTION_POOL_N')) || functionPoolFiles.byDefault;
		const sizes = range(Math.min(files, functionPoolFiles.mostShown)).map(index =>
			Math.ceil((entries.length - index) / files),
		);
		const levers = [
			'fewer architectures',
			'ROCFFT_RUNTIME_COMPILE_DEFAULT=ON',
			'ROCFFT_KERNEL_CACHE_ENABLE=OFF',
			'or ROCFFT_BUILD_KERNEL_CACHE_PATH',
		];
		return [
			`rocFFT builds its kernel cache in one ninja step, so shards gain nothing: ${kernels} go in`,
			`What shortens it: ${levers.join(', ')}`,
			`Its ${files} function pool files (ROCFFT_FUNCTION_POOL_N) get ${sizes.join(', ')} entries`,
		];
	},
};

function describeTable(name: string, rows: Row[], file: string, root: string): Table {
	const entries = rows.flatMap(row => entriesOf(row, `${displayPath(root, file)}:${row.line}`));
	return {
		name,
		path: file,
		format: rocfftFormat.name,
		hasOwnCells: true,
		isBuiltByProject: true,
		isEditedInPlace: true,
		rows: rows.length,
		// Older versions ignore a repeated row.
		entries: uniqueBy(entries, ({key, arch, precision}) => `${key} ${arch} ${precision}`),
	};
}

function entriesOf(row: Row, place: string): Entry[] {
	const parameters: Entry['parameters'] = {};
	for (const {name, value} of row.fields)
		if (settableFields.includes(name)) parameters[name] = showValue(value);
	if (row.ldsBytes !== undefined) parameters['lds_size_bytes'] = String(row.ldsBytes);
	parameters['built'] = isCompiledAtRunTime(row) ? 'at run time' : builtAhead;
	return row.architectures.flatMap(arch =>
		row.precisions.map(precision => ({key: row.key, arch, precision, count: 1, parameters, place})),
	);
}
