import {anyArchitecture} from '../../model/architecture.ts';
import type {CellChange} from '../../project/config/cell-changes.ts';
import {isNonEmpty, type NonEmpty} from '../../support/collections.ts';
import {applyEdits, NotUnderstood} from '../scanner/code.ts';
import {isCompiledAtRunTime, precisionNames, type Row, readRows} from './reader.ts';
import {replaceRow} from './rewrite.ts';
import type {Rules} from './rules.ts';
import {type Fields, newValues, refusal} from './values.ts';

type Editing = {text: string; change: CellChange; rules: Rules};

/** The file's text with one change made, under the rules of its version of rocFFT. */
export function editTable(file: string, text: string, change: CellChange, rules: Rules): string {
	const {list, key} = change;
	const rows = readRows(file, text, rules).filter(row => row.table === list && row.key === key);
	if (!isNonEmpty(rows)) {
		const problem = `${list} has no row ${key ?? '*'}`;
		throw refusal(change, problem, 'Name one length, such as 64 or 32x16.');
	}
	assertVersionCanHold(change, rules);

	const edits = Array.from(findBaseRows(rows, change), ([row, precisions]) =>
		replaceRow(text, row, versionsOf(row, precisions, {text, change, rules})),
	);
	const edited = applyEdits(text, edits);
	try {
		readRows(file, edited, rules);
	} catch (error) {
		if (!(error instanceof NotUnderstood)) throw error;
		const problem = `rocFFT would refuse it: ${error.message}`;
		throw refusal(change, problem, 'Change the value or the cell.');
	}
	return edited;
}

function assertVersionCanHold(change: CellChange, {architectures, ldsSizes}: Rules): void {
	if (architectures) return;
	const {list, key, arch, precision, values} = change;
	if (arch !== anyArchitecture || precision) {
		throw refusal(
			change,
			'this version of rocFFT has one row for every architecture and precision',
			`Change the whole row: ${list}/${key}/${anyArchitecture}/*`,
		);
	}
	if (values['lds_size_bytes'] && ldsSizes.length === 0)
		throw refusal(change, 'this version of rocFFT has no lds_size_bytes', 'Set another field.');
}

/** The rows that the changed cells start from, each with the precisions that it serves for. */
function findBaseRows(rows: NonEmpty<Row>, change: CellChange): Map<Row, string[]> {
	const rowFor = (arch: string, precision: string): Row | undefined =>
		rows.find(row => row.architectures.includes(arch) && row.precisions.includes(precision));
	const present = [...precisionNames.keys()].filter(name =>
		rows.some(row => row.precisions.includes(name)),
	);
	const bases = new Map<Row, string[]>();
	for (const precision of change.precision ? [change.precision] : present) {
		const base = rowFor(change.arch, precision) ?? rowFor(anyArchitecture, precision);
		const isOffAlready = !base && change.isOn === false;
		if (!isOffAlready) bases.getOrInsertComputed(base ?? rows[0], () => []).push(precision);
	}
	return bases;
}

/** A row may serve several cells. It becomes a row for those that stay, and one for the change. */
function versionsOf(row: Row, chosen: string[], {text, change, rules}: Editing): Fields[] {
	const {arch, isOn} = change;
	const isOwn =
		row.architectures.includes(arch) && chosen.some(one => row.precisions.includes(one));
	if (isOn === false && !isOwn) {
		throw refusal(
			change,
			`${arch} falls back on the generic row`,
			'Turn the generic row off, or leave that architecture out of the build.',
		);
	}

	const staying = isOwn ? otherCells(row, arch, chosen, text) : [{}];
	if (isOn === false) return staying;
	const changed = narrowTo(row, [arch], chosen, text);
	if (arch !== anyArchitecture) {
		if (!isCompiledAtRunTime(row)) changed['runtime_compile'] = 'True';
		changed['lds_size_bytes'] = undefined;
	}
	return [...staying, {...changed, ...newValues(row, change, rules, text)}];
}

function otherCells(row: Row, arch: string, chosen: string[], text: string): Fields[] {
	const architectures = row.architectures.filter(name => name !== arch);
	const precisions = row.precisions.filter(name => !chosen.includes(name));
	const versions: Fields[] = [];
	if (architectures.length > 0) versions.push(narrowTo(row, architectures, row.precisions, text));
	if (precisions.length > 0) versions.push(narrowTo(row, [arch], precisions, text));
	return versions;
}

function narrowTo(row: Row, architectures: string[], precisions: string[], text: string): Fields {
	const fields: Fields = {};
	if (precisions.join() !== row.precisions.join()) {
		const names = precisions.map(name => `'${precisionNames.get(name) ?? name}'`);
		fields['precision'] = `[${names.join(', ')}]`;
	}
	if (architectures.join() !== row.architectures.join()) {
		const names = architectures.map(name => spellArchitecture(name, text));
		fields['gcn_arch_name'] = `[${names.join(', ')}]`;
	}
	return fields;
}

/** As a member of rocFFT's enum where the file imports that, and else as a string. */
function spellArchitecture(name: string, text: string): string {
	if (/import .*supported_arch/.test(text))
		return `supported_arch.GFX_${name.replace('gfx', '').toUpperCase()}.value`;
	return name === anyArchitecture ? "'gfx_generic'" : `'${name}'`;
}
