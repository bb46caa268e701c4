import path from 'node:path';
import type {Instance} from '../model/instance.ts';
import {type Precision, parsePrecision} from '../model/precision.ts';
import {unique} from '../support/collections.ts';
import {itemsAt} from './scanner/brackets.ts';
import type {Source} from './types.ts';

type Described = Pick<Source, 'path' | 'spellOut'>;

const byInstance = new WeakMap<Instance, Precision[]>();

/**
 * The precisions of an instance's own types, its main one first. Empty where they are unclear, and
 * then every selection keeps it. A file's or a list's name never gives an instance a precision.
 */
export const precisionsOf = (source: Described, instance: Instance): Precision[] =>
	byInstance.getOrInsertComputed(instance, () => {
		const text = source.spellOut?.(instance) ?? instance.text;
		const ofRow = precisionsIn(text, source, instance);
		// The context is already part of a row that is spelled out.
		return ofRow.length > 0 || source.spellOut ? ofRow : namedIn(instance.context);
	});

/** Kernels of every precision also name these, for their sums and scales. */
const isAccumulator = (precision: Precision): boolean => precision === 'f32' || precision === 'f64';

function precisionsIn(text: string, source: Described, instance: Instance): Precision[] {
	const open = text.search(/[<(]/);
	const [first, ...later] = namedIn(text.slice(open + 1));
	if (first === undefined) return [];
	const narrow = later.filter(precision => !isAccumulator(precision));
	if (!isAccumulator(first) || narrow.length > 0) return [first, ...narrow];
	// An earlier argument may be the data type, under a name that says nothing.
	const leading =
		open < 0 ? text : itemsAt(text, open).find(item => !/^(?:\d+|true|false)$/.test(item));
	const isLeading = namedIn(leading ?? '').length > 0;
	const names = `${path.basename(source.path)} ${instance.list}`;
	return isLeading || isLabelled(names, first) ? [first] : [];
}

/** Whether names such as `gemm_f32` bear out that `precision` is all there is. */
function isLabelled(names: string, precision: Precision): boolean {
	const words = names.split(/[^A-Za-z\d]+/).filter(word => /\d/.test(word));
	return unique(words.flatMap(word => parsePrecision(word) ?? [])).join() === precision;
}

const namedIn = (text: string): Precision[] =>
	unique((text.match(/\b[A-Za-z_]\w*/g) ?? []).flatMap(name => precisionOfType(name) ?? []));

const vendorTypes: Array<[RegExp, Precision]> = [
	[/^(?:fp8|float8|float|f8)_(?:e4m3|fnuz|ocp)/, 'f8'],
	[/^(?:fp8|float8|float)_e5m2|^bf8_(?:fnuz|ocp)/, 'bf8'],
];

const byTypeName = new Map<string, Precision | undefined>();

/** For a whole identifier, such as `F16`, `half_t` or `__nv_bfloat16`, but not `double_buffer`. */
export const precisionOfType = (identifier: string): Precision | undefined =>
	byTypeName.getOrInsertComputed(identifier, () => {
		const name = identifier.replace(/^_*(?:(?:nv|hip|rocblas)_)?/, '').replace(/_t$/, '');
		const vendorType = vendorTypes.find(([pattern]) => pattern.test(name));
		if (vendorType) return vendorType[1];
		// `Double` and `Half` are as often tags, and the short spellings are only for typing.
		const isTypeName = /\d/.test(name) || /^(?:b?half|float|double)$/.test(name);
		return isTypeName ? parsePrecision(name) : undefined;
	});
