import test from 'ava';
import {findMarkerPlaces} from '../../source/in-place/marker-places.ts';
import {moveMarkers} from '../../source/in-place/markers.ts';
import {findMarkers} from '../../source/lists/statements/markers.ts';

const between = (...lines) => ['// begin', ...lines, '// end', ''].join('\n');

/** Leaves one marker, above the last statement. */
function moveToEnd(text) {
	const line = text.split('\n').findIndex(code => code.startsWith('LAST')) + 1;
	return moveMarkers(text, [[{line: 2}], [{line}]]);
}

const removals = {
	'// split': [],
	'// split // the big ones': ['// the big ones'],
	'// split: slow with nvcc': ['// slow with nvcc'],
	'// split /* keep */': ['//  split /* keep */'],
	'// split - end of the small ones': ['//  end of the small ones'],
	'// splitting these was slower': ['//  splitting these was slower'],
	'B(); // split': ['B();'],
	'B(); /* one */ // split // two': ['B(); /* one */ // two'],
};
for (const [before, after] of Object.entries(removals)) {
	test(`taking the marker out of "${before}" keeps the rest`, t => {
		const text = between('A();', before, 'C();', 'LAST();');
		const expected = between('A();', ...after, 'C();', '// split', 'LAST();');
		t.is(moveToEnd(text), expected);
		t.is(moveToEnd(text.replaceAll('\n', '\r\n')), expected.replaceAll('\n', '\r\n'));
	});
}

test('a marker goes above the comment of its statement, and one in the right gap stays', t => {
	const comment = ['/* about', '   the last */', '// one'];
	t.is(
		moveToEnd(between('A();', '// split', 'B();', ...comment, 'LAST();')),
		between('A();', 'B();', '// split', ...comment, 'LAST();'),
	);
	const placed = between('A();', '// split: why', '', '// about it', 'LAST();');
	t.is(moveToEnd(placed), placed);
});

test('no marker can stand inside a statement, a comment, an #if or a namespace', t => {
	const lines = [
		'+A(1,',
		'   2);',
		'+template void',
		' f<int>(); /* a',
		' comment */ B();',
		'+#if X',
		' C();',
		' #endif',
		'+namespace inner {',
		' D();',
		' }',
		'+// split',
		'+E(")");',
	];
	const text = between(...lines.map(line => line.slice(1)));
	const allowed = lines.flatMap((line, index) => (line.startsWith('+') ? [index + 2] : []));
	t.deepEqual([...findMarkerPlaces(text, findMarkers(text))], allowed);
});
