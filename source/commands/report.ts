import {asChromeTrace, asJson, asMarkdown, asText} from '../profile/exports.ts';
import {headline, reportSections} from '../profile/report.ts';
import {locate, requireBuild} from '../project/locate.ts';
import {readBuild, readLastBuild} from '../state/history.ts';
import {exitCodes, UserError} from '../support/errors.ts';
import {isFile, realPath, writeIfChanged} from '../support/files.ts';
import {formatBytes, formatSeconds} from '../support/text.ts';
import type {Handler} from './options.ts';
import {note, outputWidth, print, printJson} from './output.ts';

type Options = {
	id?: number;
	compare?: number | true;
	markdown?: boolean;
	chromeTrace?: string;
	maxTime?: number;
	maxMemory?: number;
};

const markdownWidth = 80;

export const report: Handler<Options> = options => {
	// A log is all that a report needs, whatever generated the build.
	const given = options.build ?? (options.source ? undefined : '.');
	const buildPath =
		given && isFile(`${given}/.ninja_log`) ? realPath(given) : requireBuild(locate(options)).path;
	const record = options.id ? readBuild(buildPath, options.id) : readLastBuild(buildPath);
	const earlier = options.compare
		? readBuild(buildPath, options.compare === true ? record.id - 1 : options.compare)
		: undefined;
	const {maxTime = Infinity, maxMemory = Infinity} = options;
	if (options.maxMemory && record.id === 0)
		throw new UserError(
			"Ninja's log has no memory figures to hold against --max-memory.",
			'Build with shard-tui build first.',
		);
	const overBudget = record.jobs.filter(
		job => job.seconds > maxTime || (job.peakBytes ?? 0) > maxMemory,
	);

	if (options.chromeTrace) {
		writeIfChanged(options.chromeTrace, JSON.stringify(asChromeTrace(record)));
		note(`Wrote ${options.chromeTrace}`);
	}
	if (options.json)
		printJson({
			...asJson(record),
			earlier: earlier && asJson(earlier),
			overBudget: overBudget.map(job => job.output),
		});
	else {
		const width = options.markdown ? markdownWidth : outputWidth();
		const sections = reportSections(record, width, earlier);
		const rows = overBudget
			.slice(0, 50)
			.map(job => [
				formatSeconds(job.seconds),
				job.peakBytes ? formatBytes(job.peakBytes) : '-',
				job.name,
			]);
		if (rows.length > 0)
			sections.push({
				title: `Over budget: ${overBudget.length}`,
				table: [['time', 'memory', 'file'], ...rows],
			});
		const title = `${record.id > 0 ? `Build ${record.id}: ` : ''}${headline(record)}`;
		print(options.markdown ? asMarkdown(title, sections) : asText(title, sections, width));
	}
	return overBudget.length > 0 ? exitCodes.failed : exitCodes.done;
};
