import type {BuildRecord} from '../state/history.ts';
import {descending} from '../support/collections.ts';
import {formatBytes, formatPercent, formatSeconds, plural} from '../support/text.ts';
import {cpuSecondsOf, peakBytesOf} from './analysis.ts';
import {type Row, row, rowsShown, type Section} from './section.ts';

const endings = {failed: 'failed', interrupted: 'was interrupted'};

/** A build that stopped early did less, so only the jobs that both finished are compared then. */
export function comparison(record: BuildRecord, earlier: BuildRecord): Section {
	const caveats = [earlier, record].flatMap(({id, status}) =>
		status === 'done' ? [] : `Build ${id} ${endings[status]}, so the totals are not compared`,
	);
	const totals = caveats.length === 0 ? totalRows(record, earlier) : [];
	const isOtherWork = totals.length > 0 && record.jobs.length !== earlier.jobs.length;
	const counts = `It ran ${plural(earlier.jobs.length, 'job')}, and this ${record.jobs.length}`;
	const rows = [...totals, ...jobRows(record, earlier)];
	return {
		title: `Against build ${earlier.id}`,
		lines: isOtherWork ? [counts] : caveats,
		table:
			rows.length > 0 ? {heading: row(['before', 'now', 'change'], 'figure'), rows} : undefined,
	};
}

function totalRows(record: BuildRecord, earlier: BuildRecord): Row[] {
	const wall = change('wall time', earlier.wallSeconds, record.wallSeconds);
	// Ninja's log has nothing else to compare.
	if (record.id === 0) return [wall];
	return [
		wall,
		change('CPU time', cpuSecondsOf(earlier), cpuSecondsOf(record)),
		change('peak memory', peakBytesOf(earlier), peakBytesOf(record), formatBytes),
	];
}

function jobRows(record: BuildRecord, earlier: BuildRecord): Row[] {
	const secondsBefore = new Map(earlier.jobs.map(job => [job.output, job.seconds]));
	const inBoth = record.jobs.flatMap(({output, name, seconds}) => {
		const before = secondsBefore.get(output);
		return before === undefined ? [] : {name, before, now: seconds};
	});
	const moved = descending(inBoth, ({before, now}) => Math.abs(now - before));
	return moved.slice(0, rowsShown / 2).map(({name, before, now}) => change(name, before, now));
}

function change(name: string, before: number, now: number, format = formatSeconds): Row {
	const sign = now >= before ? '+' : '';
	const share = before > 0 ? sign + formatPercent(now / before - 1) : '-';
	return row([format(before), format(now), share], name);
}
