import {parsePrecision} from '../../model/precision.ts';

/** TensileLite is hipBLASLt's fork of Tensile. Their logic files look alike. */
export type Generator = 'Tensile' | 'TensileLite';

const shared = ['s', 'd', 'c', 'z', 'h', '4xi8', 'i', 'b', 'i8'];

/** Each generator's DataType table, by its letters. Logic files give an index into it. */
const typeTables: Record<Generator, string[]> = {
	Tensile: [...shared, 'x', 'f8', 'b8', 'f8b8', 'b8f8'],
	TensileLite: [...shared, 'i64', 'x', 'f8n', 'b8n', 'f8b8n', 'b8f8n', 'f8', 'b8', 'f8b8', 'b8f8'],
};

/** The 8-bit pairs name the types of both inputs. */
const precisionsByLetters = new Map(
	Object.entries({
		s: ['f32'],
		d: ['f64'],
		c: ['c32'],
		z: ['c64'],
		h: ['f16'],
		'4xi8': ['i8'],
		i: ['i32'],
		b: ['bf16'],
		i8: ['i8'],
		i64: ['i64'],
		x: ['tf32'],
		f8: ['f8'],
		b8: ['bf8'],
		f8b8: ['f8', 'bf8'],
		b8f8: ['bf8', 'f8'],
	}),
);

export const unknownType = 'unknown';

/** Only TensileLite's problems have a bias, an activation or a type for each input. */
export const generatorOf = (problem: string): Generator =>
	/\b(?:UseBias|Activation|DataTypeA):/.test(problem) ? 'TensileLite' : 'Tensile';

/** The precisions that a problem names, its main one first. Empty where it has no data type. */
export function precisionsOfProblem(problem: string): string[] {
	const typeOf = (field: string): string[] => {
		const value = new RegExp(String.raw`\b${field}: *['"]?(\w+)`).exec(problem)?.[1];
		return value === undefined ? [] : precisionsOfType(value, generatorOf(problem));
	};
	const main = typeOf('DataType');
	if (main.length === 0) return [];
	const reducedMath = typeOf('F32XdlMathOp').filter(name => name === 'tf32');
	return [...main, ...typeOf('DataTypeA'), ...typeOf('DataTypeB'), ...reducedMath];
}

function precisionsOfType(value: string, generator: Generator): string[] {
	const letters = (typeTables[generator][Number(value)] ?? value).toLowerCase();
	// A final N picks another encoding of the same 8-bit type.
	const known = precisionsByLetters.get(letters.replace(/(?<=8)n$/, ''));
	return known ?? [parsePrecision(value) ?? unknownType];
}
