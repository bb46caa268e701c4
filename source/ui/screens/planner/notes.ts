import {formatCount, plural} from '../../../support/text.ts';
import {type Tally, type Treatment, treatmentNames} from '../../../workspace/account.ts';
import type {Row} from './rows.ts';

/** The status line for a row: its whole name, and what its figures leave unsaid. */
export function noteFor(row: Row | undefined): string | undefined {
	switch (row?.kind) {
		case 'all':
			return row.instances > 0
				? `What suits the files: ${describeTreatments(row.tally)}`
				: 'No lists found. The row "left whole" says why, and what would help.';
		case 'target':
			return `${row.name}: ${describeTreatments(row.tally)}`;
		case 'list':
			return `${row.name}: Enter shows its instances`;
		case 'table':
			return `${plural(row.table.rows, 'row')}. Enter shows them; o opens their grid.`;
		case 'causes':
			return `Enter gives the reason for each file, and what would help.`;
		case 'file':
			return `Left whole: ${row.cause.reason}`;
		case undefined:
			return undefined;
	}
}

function describeTreatments({by}: Tally): string {
	const treatments = Object.keys(treatmentNames) as Treatment[];
	return treatments
		.filter(treatment => by[treatment].compiles > 0)
		.map(treatment => `${formatCount(by[treatment].compiles)} ${treatmentNames[treatment]}`)
		.join(' · ');
}
