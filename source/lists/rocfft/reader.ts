import path from 'node:path';
import {generic} from '../../model/architecture.ts';
import {parsePrecision} from '../../model/precision.ts';
import {countUpTo} from '../../support/collections.ts';
import {isFile} from '../../support/files.ts';
import {NotUnderstood} from '../scanner/code.ts';
import type {SourceTree} from '../source-tree.ts';
import {type Call, LiteralReader, PythonError, showValue, type Value} from './python.ts';

/** rocFFT's spelling of each precision. */
export const precisionNames: Record<string, string> = {f32: 'sp', f64: 'dp', f16: 'hp'};

export type Row = Call & {
	table: string;
	key: string;
	line: number;
	architectures: string[];
	precisions: string[];
};

/** What `config_arch.py` allows, in versions that have per-architecture rows. */
export type Support = {architectures: string[]; ldsSizes: number[]};

export const valueOf = ({fields}: Call, name: string): Value | undefined =>
	fields.find(field => field.name === name)?.value;

/** rocFFT compiles every multi-dimensional kernel at run time. */
export const isCompiledAtRunTime = (row: Call): boolean =>
	valueOf(row, 'runtime_compile') === 'True' || Array.isArray(valueOf(row, 'length'));

export function readSupport(file: string, tree: SourceTree): Support | undefined {
	const sibling = path.join(path.dirname(file), 'config_arch.py');
	if (!isFile(sibling)) return undefined;
	const text = tree.text(sibling);
	return {
		architectures: Array.from(text.matchAll(/^\s+GFX_\w+\s*=\s*['"](\w+)/gm), match =>
			match[1]!.replace('gfx_generic', generic),
		),
		ldsSizes: Array.from(text.matchAll(/^\s+SIZE_(\d+)KiB\b/gm), match => Number(match[1]) * 1024),
	};
}

/** `supported_arch.GFX_90A.value` gives `GFX_90A`. */
const memberOf = (value: Value): string => String(value).replace(/^.*\.(\w+)\.value$/, '$1');

function ldsBytes(value: Value): number {
	const kibibytes = /SIZE_(\d+)KiB/.exec(String(value))?.[1];
	return kibibytes ? Number(kibibytes) * 1024 : Number(value);
}

export function readRows(file: string, text: string, support: Support | undefined): Row[] {
	const breaks = Array.from(text.matchAll(/\n/g), match => match.index);
	const lineAt = (offset: number): number => countUpTo(breaks, offset - 1) + 1;
	try {
		const rows = Array.from(
			text.matchAll(/^[ \t]*(\w+)[ \t]*=[ \t]*\[(?=(?:\s|#[^\n]*\n)*NS\(\s*\w+\s*=)/gm),
		).flatMap(match =>
			new LiteralReader(text, match.index + match[0].length)
				.rows()
				.map(call => describeRow(call, match[1]!.replace(/_kernels$/, ''), lineAt(call.start))),
		);
		if (support) assertValid(rows, support);
		return rows;
	} catch (error) {
		throw error instanceof PythonError
			? new NotUnderstood(file, lineAt(error.offset), error.message)
			: error;
	}
}

function describeRow(call: Call, table: string, line: number): Row {
	const listOf = (name: string): string[] | undefined => {
		const value = valueOf(call, name);
		return value === undefined ? undefined : [value].flat().map(memberOf);
	};
	const [lds, factors] = [valueOf(call, 'lds_size_bytes'), listOf('factors') ?? []];
	const length =
		listOf('length')?.join('x') ??
		String(factors.reduce((product, factor) => product * Number(factor), 1));
	const variant = [
		...(listOf('type') ?? []),
		...(lds === undefined || ldsBytes(lds) === 64 * 1024 ? [] : [`lds${ldsBytes(lds) / 1024}`]),
	];
	const precisions =
		listOf('precision')?.map(name => parsePrecision(name) ?? name) ?? Object.keys(precisionNames);
	return {
		...call,
		table,
		line,
		key: [length, ...variant].join('-').toLowerCase(),
		architectures: listOf('gcn_arch_name')?.map(name =>
			name.toLowerCase().replace('_', '').replace('gfxgeneric', generic),
		) ?? [generic],
		precisions: precisions.filter(
			name => name !== 'f64' || valueOf(call, 'double_precision') !== 'False',
		),
	};
}

/** The errors at which rocFFT's own generator stops. */
function assertValid(rows: Row[], support: Support): void {
	const lines = new Map<string, number>();
	for (const row of rows) {
		const refuse = (reason: string): Error => new PythonError(row.start, reason);
		const lds = valueOf(row, 'lds_size_bytes');
		const isGeneric = valueOf(row, 'gcn_arch_name') === undefined;
		if (lds !== undefined && !isGeneric)
			throw refuse('lds_size_bytes cannot be set for one architecture');
		if (lds !== undefined && (Array.isArray(lds) || !support.ldsSizes.includes(ldsBytes(lds)))) {
			throw refuse(
				`lds_size_bytes must be ${support.ldsSizes.join(' or ')}, not ${showValue(lds)}`,
			);
		}
		if (!isGeneric && !isCompiledAtRunTime(row))
			throw refuse('a row for one architecture needs runtime_compile=True');
		for (const arch of row.architectures) {
			if (!support.architectures.includes(arch)) throw refuse(`${arch} is not in supported_arch`);
			for (const precision of row.precisions) {
				if (!Object.hasOwn(precisionNames, precision))
					throw refuse(`${precision} is not one of sp, dp and hp`);
				const cell = [row.table, row.key, arch, precision].join('/');
				if (lines.has(cell))
					throw refuse(
						`this row and the one on line ${lines.get(cell)} both set ${cell}; remove one`,
					);
				lines.set(cell, row.line);
			}
		}
	}
}
