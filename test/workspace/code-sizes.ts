import {codeSizesOf} from '../../source/workspace/code-sizes.ts';
import {makeProject} from '../helpers/project.ts';
import {testWith} from '../helpers/tools.ts';

const source = `
namespace ops {
template <class T, int Step> __global__ void kernel(T* values) {
#pragma unroll
  for (int index = 0; index < Step; ++index) values[index * index] *= values[index + 1];
}
template <class T> void heavy(T* values) { kernel<T, 200><<<1, 1>>>(values); }
template <class T> void light(T* values) { kernel<T, 1><<<1, 1>>>(values); }
template <class Body> __global__ void apply(Body body) { body(); }
template <class T> void mapped(T* values) { apply<<<1, 1>>>([=] __device__() { ++*values; }); }
template void mapped<float>(float*);
template void heavy<float>(float*);
template void heavy<double>(double*);
template void light<float>(float*);
}
`;

const statement = kernel => ({source: {format: {standIn: 'remainder'}}, instance: {kernel}});

testWith('nvcc')(
	"a statement's size is that of the kernels that its template launches",
	async t => {
		const project = makeProject(t, {'op.cu': source, 'text.o': 'not an object'});
		await project.exec('nvcc', ['-O3', '--extended-lambda', '-c', 'op.cu', '-o', 'op.o']);
		const job = {
			kind: 'whole',
			items: ['heavy', 'heavy', 'light', 'mapped', 'A_MACRO'].map(statement),
		};
		const sizesIn = output => codeSizesOf({job, command: {output}}, project.root);

		const [heavy, alike, light, mapped, unknown] = sizesIn('op.o');
		t.true(light > 1 && heavy > 10 * light, `${heavy} and ${light}`);
		t.is(alike, heavy);
		t.true(mapped > 1);
		t.is(unknown, 0);
		t.is(sizesIn('text.o'), undefined);
		t.is(sizesIn('missing.o'), undefined);
	},
);
