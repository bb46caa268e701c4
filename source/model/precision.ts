const spellings = {
	f8: ['fp8'],
	bf8: [],
	i8: ['int8'],
	f16: ['fp16', 'half', 'float16', 'hp'],
	bf16: ['b16', 'bhalf', 'bfloat16'],
	f32: ['fp32', 'float', 'float32', 'single', 'sp'],
	tf32: ['tfloat32', 'xf32'],
	f64: ['fp64', 'double', 'float64', 'dp'],
};

export type Precision = keyof typeof spellings;

export const precisions = Object.keys(spellings) as Precision[];

const bySpelling = new Map(
	precisions.flatMap(name => [name, ...spellings[name]].map(spelling => [spelling, name] as const)),
);

export const parsePrecision = (text: string): Precision | undefined =>
	bySpelling.get(text.toLowerCase());
