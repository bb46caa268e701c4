import {anyArchitecture} from '../../model/architecture.ts';
import {parsePrecision} from '../../model/precision.ts';
import {countUpTo} from '../../support/collections.ts';
import {NotUnderstood} from '../scanner/code.ts';
import {type Call, LiteralReader, PythonError, showValue, type Value} from './python.ts';
import {parseArchitectureName, type Rules} from './rules.ts';

/** rocFFT's spelling of each precision. */
export const precisionNames = new Map(Object.entries({f32: 'sp', f64: 'dp', f16: 'hp'}));

export const settableFields = [
	'workgroup_size',
	'threads_per_transform',
	'factors',
	'lds_size_bytes',
];

export type Row = Call & {
	table: string;
	key: string;
	line: number;
	architectures: string[];
	precisions: string[];
	ldsBytes: number | undefined;
};

const defaultLdsBytes = 64 * 1024;

const tableStart = /^[ \t]*(\w+)[ \t]*=[ \t]*\[(?=(?:\s|#[^\r\n]*[\r\n])*NS\(\s*\w+\s*=)/gm;

/** Throws NotUnderstood for what is no plain literal, and for what rocFFT itself would refuse. */
export function readRows(file: string, text: string, rules: Rules): Row[] {
	const breaks = Array.from(text.matchAll(/\n|\r(?!\n)/g), match => match.index);
	const lineAt = (offset: number): number => countUpTo(breaks, offset - 1) + 1;
	try {
		const rows = [...text.matchAll(tableStart)].flatMap(match => {
			const [opening, variable = ''] = match;
			const table = variable.replace(/_kernels$/, '');
			const calls = new LiteralReader(text, match.index + opening.length).rows();
			return calls.map(call => ({...describeRow(call, rules), table, line: lineAt(call.start)}));
		});
		assertValid(rows, rules);
		return rows;
	} catch (error) {
		if (!(error instanceof PythonError)) throw error;
		throw new NotUnderstood(file, lineAt(error.offset), error.message);
	}
}

export const valueOf = ({fields}: Call, name: string): Value | undefined =>
	fields.find(field => field.name === name)?.value;

/** rocFFT compiles every multi-dimensional kernel at run time. */
export const isCompiledAtRunTime = (row: Call): boolean =>
	valueOf(row, 'runtime_compile') === 'True' || Array.isArray(valueOf(row, 'length'));

/** `supported_arch.GFX_90A.value` gives `GFX_90A`, and `config_lds.LDS_160k` gives `LDS_160k`. */
export const memberOf = (value: Value): string =>
	String(value)
		.replace(/\.value$/, '')
		.replace(/^.*\./, '');

function namesIn(call: Call, field: string): string[] | undefined {
	const value = valueOf(call, field);
	return value === undefined ? undefined : [value].flat().map(memberOf);
}

function describeRow(call: Call, rules: Rules): Omit<Row, 'table' | 'line'> {
	const ldsBytes = ldsBytesOf(call, rules);
	const architectures = namesIn(call, 'gcn_arch_name')?.map(parseArchitectureName);
	return {
		...call,
		key: keyOf(call, ldsBytes),
		architectures: architectures ?? [anyArchitecture],
		precisions: precisionsOf(call),
		ldsBytes,
	};
}

function ldsBytesOf(call: Call, {ldsSizes}: Rules): number | undefined {
	const value = valueOf(call, 'lds_size_bytes');
	if (value === undefined || typeof value === 'number') return value;
	const named = Array.isArray(value)
		? undefined
		: ldsSizes.find(({name}) => name === memberOf(value));
	if (named) return named.bytes;
	throw new PythonError(
		call.start,
		`lds_size_bytes must be one number or a size that rocFFT names, not ${showValue(value)}`,
	);
}

/** The length, then whatever tells rows of one length apart. */
function keyOf(call: Call, ldsBytes = defaultLdsBytes): string {
	const factors = namesIn(call, 'factors') ?? [];
	const length =
		namesIn(call, 'length')?.join('x') ??
		factors.reduce((product, factor) => product * Number(factor), 1);
	const parts = [length, ...(namesIn(call, 'type') ?? [])];
	if (ldsBytes !== defaultLdsBytes) parts.push(`lds${ldsBytes / 1024}`);
	return parts.join('-').toLowerCase();
}

function precisionsOf(call: Call): string[] {
	const named = namesIn(call, 'precision')?.map(name => parsePrecision(name) ?? name);
	const hasDouble = valueOf(call, 'double_precision') !== 'False';
	return (named ?? [...precisionNames.keys()]).filter(name => hasDouble || name !== 'f64');
}

/** The errors at which rocFFT's generator stops. Older versions check nothing. */
function assertValid(rows: Row[], {architectures, ldsSizes}: Rules): void {
	if (!architectures) return;
	const allowedBytes = ldsSizes.map(size => size.bytes);
	const lineOfCell = new Map<string, number>();
	for (const row of rows) {
		const problem = findProblem(row, architectures, allowedBytes);
		if (problem) throw new PythonError(row.start, problem);
		for (const cell of cellsOf(row)) {
			const earlier = lineOfCell.get(cell);
			if (earlier) {
				const reason = `this row and the one on line ${earlier} both set ${cell}; remove one`;
				throw new PythonError(row.start, reason);
			}
			lineOfCell.set(cell, row.line);
		}
	}
}

const cellsOf = ({table, key, architectures, precisions}: Row): string[] =>
	architectures.flatMap(arch => precisions.map(name => [table, key, arch, name].join('/')));

function findProblem(row: Row, supported: string[], allowedBytes: number[]): string | undefined {
	const {ldsBytes, architectures, precisions} = row;
	const namesArchitecture = valueOf(row, 'gcn_arch_name') !== undefined;
	if (ldsBytes !== undefined && namesArchitecture)
		return 'lds_size_bytes cannot be set for one architecture';
	if (ldsBytes !== undefined && !allowedBytes.includes(ldsBytes))
		return `lds_size_bytes must be ${allowedBytes.join(' or ')}, not ${ldsBytes}`;
	if (namesArchitecture && !isCompiledAtRunTime(row))
		return 'a row for one architecture needs runtime_compile=True';

	const strayArchitecture = architectures.find(arch => !supported.includes(arch));
	if (strayArchitecture) return `${strayArchitecture} is not in supported_arch`;
	const strayPrecision = precisions.find(name => !precisionNames.has(name));
	return strayPrecision && `${strayPrecision} is not one of sp, dp and hp`;
}
