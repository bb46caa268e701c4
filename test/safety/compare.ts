import fs from 'node:fs';
import pMap from 'p-map';
import {Elf, Unreadable} from '../../source/objects/elf.ts';
import {kernelsOf} from '../../source/objects/kernels.ts';
import {compareContents} from '../../source/safety/compare.ts';
import {readContents} from '../../source/safety/contents.ts';
import {hip, hipPrelude, makeCompiler} from '../helpers/objects.ts';
import {testWith} from '../helpers/tools.ts';

function makeReader(t) {
	const {cacheDirectory, compile} = makeCompiler(t);
	return (line, ...texts) =>
		pMap(texts, async text => {
			const {object, command} = await compile(line, text);
			return readContents(object, {flags: command.flags, cacheDirectory});
		});
}

async function differences(original, ours, only) {
	const found = (await compareContents(original, ours)).differences;
	return found
		.filter(({kind}) => !only || kind === only)
		.map(({name, change}) => `${name} ${change}`);
}

const gccTest = testWith('g++');

gccTest('names each symbol that is lost, new or changed, but no inlined helper', async t => {
	const read = makeReader(t);
	const head =
		'inline int helper(int n) { return n * 3; }\ntemplate <int N> int f(int n) { return helper(n) + N; }\n';
	const [one, two] = ['template int f<1>(int);', 'template int f<2>(int);'];
	const original = await read('g++ -O0', `${head}${one}${two} int plain() { return 1; }`);
	const compareWith = async (...texts) => differences(original, await read('g++ -O2', ...texts));

	t.deepEqual(await compareWith(head + one, `${head}${two} int plain() { return 1; }`), []);
	t.deepEqual(await compareWith(`${head}${one} int other() { return 1; }`), [
		'int f<2>(int) is missing',
		'plain() is missing',
		'other() is new',
	]);
	t.deepEqual(
		await compareWith(
			`${head}${one}${two} __attribute__((visibility("hidden"))) int plain() { return 1; }`,
		),
		['plain() was strong, visible, code; is now strong, hidden, code'],
	);
});

gccTest(
	'names an initialiser that runs more often, in another order, or as other code',
	async t => {
		const read = makeReader(t);
		const enrol = (name, number = 1) =>
			`int enrol(const char*, int); static int own = enrol("${name}", ${number});`;
		const [first, second, changed] = await read(
			'g++ -O2',
			enrol('first'),
			enrol('second'),
			enrol('second', 2),
		);
		const start = 'enrol(char const*, int) is used by start-up code';

		t.deepEqual(await differences([first, second], [first, second]), []);
		t.deepEqual(await differences([first], [first, first]), [
			`${start} (with "first") that runs 2 times, and ran once`,
		]);
		t.regex(
			(await differences([first, second], [second, first]))[0],
			/"first"\) that runs at another place/,
		);
		t.deepEqual(await differences([second], [changed]), [
			`${start} (with "second") that is other code`,
		]);
	},
);

/**
 * Each kernel has a table, a string, a variable and a function of its own, which all move when the
 * other is gone.
 */
const kernels = (numbers, entry = 7) => `
template <int N> __device__ const int table[] = {N, 5, ${entry}, 9};
template <int N> __device__ int total;
template <int N> __device__ __attribute__((noinline)) int helper(int x) { return x * table<N>[x]; }
template <int N> __global__ void k(int* x) { total<N> += helper<N>(*x) + (N == 1 ? "one" : "other")[x[1]]; }
${numbers.map(number => `template __global__ void k<${number}>(int*);`).join('\n')}`;

async function compareKernels(t, line, prelude, architecture) {
	const read = makeReader(t);
	const texts = [kernels([1, 2]), kernels([1]), kernels([2]), kernels([2], 8)];
	const [whole, first, second, changed] = await read(line, ...texts.map(text => prelude + text));
	t.deepEqual(await differences([whole], [first, second], 'kernel'), []);
	t.deepEqual(await differences([whole], [changed], 'kernel').then(lines => lines.sort()), [
		`void k<1>(int*) is missing for ${architecture}`,
		`void k<2>(int*) has other machine code for ${architecture}`,
	]);
}

for (const option of ['', '--offload-compress', '-fgpu-rdc', '-fgpu-rdc --offload-new-driver']) {
	testWith('clang++-19')(`compares HIP kernels wherever they lie ${option}`.trim(), t =>
		compareKernels(t, `${hip} -O2 ${option}`, hipPrelude, 'gfx90a'),
	);
}

for (const [option, architecture] of [
	['-arch=sm_80 -Xfatbin=-compress-all', 'sm_80'],
	['-arch=compute_90 --compress-mode=speed', 'compute_90'],
]) {
	testWith('nvcc')(`compares CUDA kernels wherever they lie ${option}`, t =>
		compareKernels(t, `nvcc -x cu ${option}`, '', architecture),
	);
}

testWith('clang++-19')('lists the kernels of an object, and rejects a damaged one', async t => {
	const {compile} = makeCompiler(t);
	const {object} = await compile(`${hip} -O2 --offload-arch=gfx1030`, hipPrelude + kernels([1]));
	const found = kernelsOf(object);
	t.deepEqual(found.map(({name, architecture}) => `${name} ${architecture}`).sort(), [
		'_Z1kILi1EEvPi gfx1030',
		'_Z1kILi1EEvPi gfx90a',
	]);
	t.true(found.every(({bytes}) => bytes > 0));

	const bytes = fs.readFileSync(object);
	for (const length of [0, 10, 63, bytes.length >> 1, bytes.length - 1])
		t.throws(() => new Elf(bytes.subarray(0, length)), {instanceOf: Unreadable});
});

gccTest('reads an object with more sections than its header can count', async t => {
	const {compile} = makeCompiler(t);
	const sections = String.raw`.macro one\n.section .data.s\\@,\"aw\"\n.byte 0\n.endm\n.rept 66000\none\n.endr`;
	const {object} = await compile(
		'g++',
		String.raw`asm("${sections}\n.globl last\nlast: .byte 7");`,
	);
	const last = new Elf(fs.readFileSync(object)).symbols.find(({name}) => name === 'last');
	t.is(last.section.name, '.data.s65999');
	t.is(last.section.data[last.value], 7);
});
