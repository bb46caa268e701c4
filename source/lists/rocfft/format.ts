import {groupBy, range, sum} from '../../support/collections.ts';
import {displayPath} from '../../support/files.ts';
import {plural} from '../../support/text.ts';
import type {Entry, TableFormat} from '../tables.ts';
import {showValue} from './python.ts';
import {isCompiledAtRunTime, readRows, readSupport} from './reader.ts';

export const settableFields = [
	'workgroup_size',
	'threads_per_transform',
	'factors',
	'lds_size_bytes',
];

const defaultPoolFiles = 8;

/** rocFFT's tables of `NS(...)` rows, in its generator or in its `config_*.py` files. */
export const rocfftFormat: TableFormat = {
	name: 'rocfft',
	mayHold: file => file.endsWith('.py'),
	read(file, tree) {
		const text = tree.text(file);
		if (!text.includes('NS(') || !/\bfactors\s*=/.test(text)) return [];
		return Array.from(
			groupBy(readRows(file, text, readSupport(file, tree)), row => row.table),
			([name, rows]) => {
				const entries = rows.flatMap(row => {
					const shown = row.fields
						.filter(field => settableFields.includes(field.name))
						.map(field => [field.name, showValue(field.value)]);
					const parameters = Object.fromEntries([
						...shown,
						['built', isCompiledAtRunTime(row) ? 'at run time' : 'ahead'],
					]);
					const place = `${displayPath(tree.root, file)}:${row.line}`;
					return row.architectures.flatMap(arch =>
						row.precisions.map(
							(precision): Entry => ({key: row.key, arch, precision, count: 1, parameters, place}),
						),
					);
				});
				// Older versions ignore a repeated row.
				const firsts = Array.from(
					groupBy(entries, ({key, arch, precision}) => `${key} ${arch} ${precision}`).values(),
					([first]) => first!,
				);
				return {
					name,
					path: file,
					format: 'rocfft',
					hasOwnCells: true,
					isBuiltByProject: true,
					isEditedInPlace: true,
					rows: rows.length,
					entries: firsts,
				};
			},
		);
	},
	explain(tables, _choices, cache) {
		const entries = tables.flatMap(table => table.entries);
		const files = Math.min(Number(cache?.get('ROCFFT_FUNCTION_POOL_N')) || defaultPoolFiles, 64);
		const split = range(files).map(index => Math.ceil((entries.length - index) / files));
		const ahead = sum(entries, entry => Number(entry.parameters['built'] === 'ahead'));
		return [
			`rocFFT builds its kernel cache in one ninja step, so shards gain nothing there: ${ahead} of ${plural(entries.length, 'kernel')} go into it`,
			'What shortens it: fewer architectures, ROCFFT_RUNTIME_COMPILE_DEFAULT=ON, ROCFFT_KERNEL_CACHE_ENABLE=OFF, or ROCFFT_BUILD_KERNEL_CACHE_PATH',
			`Function pool, dealt in turn over ROCFFT_FUNCTION_POOL_N=${files} files: about ${split.join(', ')} entries`,
		];
	},
};
