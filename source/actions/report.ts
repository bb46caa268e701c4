import {readLastBuild} from '../profile/last-build.ts';
import {overBudgetSection, reportSections, type Section} from '../profile/report.ts';
import {headline} from '../profile/summary.ts';
import {locate, requireBuild} from '../project/locate.ts';
import {type BuildRecord, buildIds, type JobRecord, readBuild} from '../state/history.ts';
import {UserError} from '../support/errors.ts';
import {isFile, realPath} from '../support/files.ts';

export type ReportRequest = {
	/** The last build by default. */
	id?: number;
	/** A build to compare with; `true` for the last earlier one that succeeded. */
	compare?: number | true;
	/** As `compare: true`, but no error where there is none. */
	comparesIfAble?: boolean;
	/** Budgets for each job, in seconds and bytes. */
	maxTime?: number;
	maxMemory?: number;
};

export type Report = {
	record: BuildRecord;
	earlier: BuildRecord | undefined;
	overBudget: JobRecord[];
	title: string;
	sections: (width: number) => Section[];
};

type Place = {source?: string; build?: string};

export function openReport(place: Place, request: ReportRequest = {}): Report {
	const buildPath = findLog(place);
	const record = request.id ? readBuild(buildPath, request.id) : readLastBuild(buildPath);
	const earlier = chooseEarlier(buildPath, record, request);
	const overBudget = findOverBudget(record, request);
	return {
		record,
		earlier,
		overBudget,
		title: `${record.id > 0 ? `Build ${record.id}: ` : ''}${headline(record)}`,
		sections: width => [
			...reportSections(record, width, earlier),
			...(overBudget.length > 0 ? [overBudgetSection(overBudget)] : []),
		],
	};
}

/** A log is all that a report needs, whatever generated the build. */
function findLog(place: Place): string {
	const given = place.build ?? (place.source ? undefined : '.');
	const hasLog = given !== undefined && isFile(`${given}/.ninja_log`);
	return hasLog ? realPath(given) : requireBuild(locate(place)).path;
}

function chooseEarlier(
	buildPath: string,
	record: BuildRecord,
	{compare, comparesIfAble}: ReportRequest,
): BuildRecord | undefined {
	if (typeof compare === 'number') return readBuild(buildPath, compare);
	if (!compare && !comparesIfAble) return undefined;
	// A build read from ninja's log has no id, and is later than all that have one.
	const earlierIds = buildIds(buildPath).filter(id => record.id === 0 || id < record.id);
	for (const id of earlierIds.toReversed()) {
		const earlier = readBuild(buildPath, id);
		if (earlier.status === 'done') return earlier;
	}
	if (!compare) return undefined;
	throw new UserError(
		'There is no earlier successful build to compare with.',
		'Each shard-tui build is recorded; compare after the next one.',
	);
}

function findOverBudget({id, jobs}: BuildRecord, {maxTime, maxMemory}: ReportRequest): JobRecord[] {
	if (maxMemory && id === 0) {
		throw new UserError(
			"Ninja's log has no memory figures to hold against --max-memory.",
			'Build with shard-tui build first.',
		);
	}
	return jobs.filter(
		({seconds, peakBytes}) =>
			seconds > (maxTime ?? Infinity) || (peakBytes ?? 0) > (maxMemory ?? Infinity),
	);
}
