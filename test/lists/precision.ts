import test from 'ava';
import {findDropped} from '../../source/lists/dropped.ts';
import {precisionsOf} from '../../source/lists/precision.ts';
import {adding, conventions, tupleProject} from '../helpers/tuple-shards.ts';

const read = (t, code, name = 'gemm_double_buffer.cpp') =>
	tupleProject(t, {[name]: `#include "k.hpp"\n${code}\n`}).read().sources;

const ofRows = {
	'its own type, not the name of its file': [adding('list<G<F16, 1>>'), 'f16'],
	'nothing, where only names say one': [`using f32_rows = list<G<1>>;\n${adding('f32_rows')}`, ''],
	'its data type, not its accumulator': [adding('list<G<Row, ck::half_t, float>>'), 'f16'],
	'both of its data types': [adding('list<G<F16, int8_t, F32>>'), 'f16 i8'],
	'a narrow type after a wide one': [adding('list<G<float, __nv_bfloat16>>'), 'f32 bf16'],
	tf32: [adding('list<G<F32, F32, TF32>>'), 'f32 tf32'],
	'an argument of its list': [
		`template <class T, class Sum = float> using l = list<G<T, Sum>>;\n${adding('l<BF16>')}`,
		'bf16',
	],
	'no argument that the row leaves unused': [
		`template <class T> using l = list<G<F16>>;\n${adding('l<double>')}`,
		'f16',
	],
	'what an alias stands for': [`using Data = ck::half_t;\n${adding('list<G<Data, F32>>')}`, 'f16'],
	'nothing, where a wide type may be its accumulator': [adding('list<G<Custom, float>>'), ''],
	'a wide type that its list bears out': [
		`using f32_rows = list<G<Row, float>>;\n${adding('f32_rows')}`,
		'f32',
	],
	'nothing from words in longer names': [
		adding('list<G<double_buffer, Buffer::Double, half_tile>>'),
		'',
	],
};
for (const [name, [code, expected]] of Object.entries(ofRows)) {
	test(`a row's precision is ${name}`, t => {
		const [source] = read(t, code);
		t.is(precisionsOf(source, source.instances[0]).join(' '), expected);
	});
}

const textsOf = instances => instances.map(({text}) => text);
const droppedBy = (sources, choices) => {
	const dropped = findDropped(sources, choices, conventions.generic);
	const off = sources.flatMap(({instances}) => instances.filter(({id}) => dropped.ids.has(id)));
	return {...dropped, off: textsOf(off)};
};

test('a choice of precisions says where it has no effect', t => {
	const sources = read(
		t,
		`${adding('list<G<F16>, G<F32>, G<Custom>>')}
${adding('conditional_t<wide, list<H<F32>>, list<H<F16>>>', 'either')}`,
	);
	const {off, unclear, fixed, absent} = droppedBy(sources, {precision: ['f16', 'f64']});
	t.deepEqual(
		[off, textsOf(unclear), textsOf(fixed), absent],
		[['G<F32>'], ['G<Custom>'], ['H<F32>'], ['f64']],
	);
});

test('a list without a generic row keeps its nearest on request', t => {
	const sources = read(
		t,
		`template <int VectorWidth> struct G;
${adding('list<G<8>, G<2>, G<4>>')}\n${adding('list<G<16>, G<1>>', 'generic')}\n${adding('list<K<1>, K<2>>', 'neither')}`,
	);
	t.deepEqual(droppedBy(sources, {genericOnly: ['**']}).off, ['G<16>']);
	t.deepEqual(droppedBy(sources, {genericOnly: ['**'], keepNearest: true}).off, [
		'G<8>',
		'G<4>',
		'G<16>',
	]);
	const {withoutGeneric, reducedToNearest} = droppedBy(sources, {
		genericOnly: ['**'],
		keepNearest: true,
	});
	t.deepEqual([withoutGeneric.length, reducedToNearest.length], [1, 1]);
});
