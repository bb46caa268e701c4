import {openReport, type Report, type ReportRequest} from '../actions/report.ts';
import {asChromeTrace, asJson, asMarkdown, asText} from '../profile/exports.ts';
import {exitCodes} from '../support/errors.ts';
import {writeIfChanged} from '../support/files.ts';
import type {Handler} from './options.ts';
import {note, outputWidth, print, printJson} from './output.ts';

type Options = ReportRequest & {markdown?: boolean; chromeTrace?: string};

const markdownWidth = 80;

export const report: Handler<Options> = options => {
	const found = openReport(options, options);
	const {record, title, sections, overBudget} = found;
	if (options.chromeTrace) {
		writeIfChanged(options.chromeTrace, JSON.stringify(asChromeTrace(record)));
		note(`Wrote ${options.chromeTrace}`);
	}
	if (options.json) printJson(reportJson(found));
	else if (options.markdown) print(asMarkdown(title, sections(markdownWidth)));
	else print(asText(title, sections(outputWidth()), outputWidth()));
	return overBudget.length > 0 ? exitCodes.failed : exitCodes.done;
};

const reportJson = ({record, earlier, overBudget}: Report): object => ({
	...asJson(record),
	earlier: earlier && asJson(earlier),
	overBudget: overBudget.map(job => job.output),
});
