import fs from 'node:fs';
import test from 'ava';
import * as fc from 'fast-check';
import stringWidth from 'string-width';
import {bindings} from '../../source/ui/keys.ts';
import {breakName} from '../../source/ui/screens/instances/arguments.ts';
import {truncate} from '../../source/ui/text/cells.ts';
import {assignSlots, drawAxis, drawSlots} from '../../source/ui/text/chart.ts';
import {nameShortener} from '../../source/ui/text/names.ts';
import {repository} from '../helpers/tools.ts';

const draw = (spans, slots, rows, seconds) =>
	drawSlots(spans, slots, rows, {seconds, columns: 10}).map(strokes =>
		strokes.map(({text}) => text).join(''),
	);

test('each slot has a line where they fit, and each compile shows its end', t => {
	const spans = [
		{slot: 0, start: 0, seconds: 6, look: 'marked'},
		{slot: 0, start: 6, seconds: 4, look: 'rest'},
		{slot: 1, start: 0, seconds: 3, look: 'running'},
		{slot: 1, start: 5, seconds: 0.01, look: 'marked'},
	];
	t.deepEqual(draw(spans, 2, 2, 10), ['█████▊▒▒▒░', '▓▓▓  █    ']);
});

test('where the slots do not fit, the height shows how many are busy', t => {
	const spans = [10, 8, 4, 2].map((seconds, slot) => ({slot, start: 0, seconds, look: 'marked'}));
	t.deepEqual(draw(spans, 4, 2, 10), ['██▄▄      ', '████████▄▄']);
});

test('a measured compile takes the first slot that is free', t => {
	const jobs = [
		[0, 5],
		[0, 2],
		[2, 1],
		[5, 1],
	].map(([start, seconds]) => ({start, seconds}));
	t.deepEqual(
		assignSlots(jobs).map(({slot}) => slot),
		[0, 1, 1, 0],
	);
});

test('the axis has round times at their places', t => {
	t.is(drawAxis({seconds: 240, columns: 40}), '0         1m        2m        3m');
});

test('names lose their common start and end, then their commonest words', t => {
	const names = ['f16_row_wide_padded', 'f16_row_wide_plain', 'f32_row_wide_padded'].map(
		core => `device_gemm_${core}_instances`,
	);
	const {shorten, pattern} = nameShortener([...names, 'device_gemm_i8_instances', 'utility']);
	t.is(shorten(names[0], 60), names[0]);
	t.is(pattern(20), 'device_gemm_*_instances');
	t.is(shorten(names[0], 20), 'f16_row_wide_padded');
	t.deepEqual(
		names.map(name => shorten(name, 12)),
		['f16…padded', 'f16…plain', 'f32…padded'],
	);
});

test('names that differ only in an affix keep it', t => {
	const names = ['device_a_instance', 'device_b_instance', 'device_c_instance', 'device_a'];
	const {shorten} = nameShortener(names);
	t.is(new Set(names.map(name => shorten(name, 12))).size, names.length);
});

test("a parameter's name breaks between its words", t => {
	t.deepEqual(breakName('MPerBlock', 2, 5), ['MPer', 'Block']);
	t.deepEqual(breakName('ABlockTransferSrcVector', 3, 4), ['ABlock', 'Transfer', 'SrcVector']);
});

test('any text fits its cells, and cannot drive the terminal', async t => {
	const piece = fc.constantFrom(
		'a',
		'_',
		' ',
		'界',
		'█',
		'é',
		'\n',
		'\t',
		'\x1B[2J',
		'\x9B',
		'\x07',
	);
	const texts = fc.array(piece, {maxLength: 30}).map(pieces => pieces.join(''));
	const cuts = fc.constantFrom('start', 'middle', 'end');
	const fits = (text, width, cut) => {
		const line = truncate(text, width, cut);
		return stringWidth(line) <= width && !/\p{Cc}/u.test(line);
	};
	await t.notThrowsAsync(
		fc.assert(fc.property(texts, fc.nat(20), cuts, fits), {seed: 1, numRuns: 300}),
	);
});

test('the manual lists every key', t => {
	const manual = fs.readFileSync(`${repository}/docs/screens.md`, 'utf8');
	for (const {keys, does, on} of Object.values(bindings)) {
		const row = [keys.map(key => `\`${key}\``).join(' '), does, [on].flat().join(', ')];
		t.true(manual.includes(`| ${row.join(' | ')} |`), does);
	}
});
