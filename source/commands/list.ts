import {type Listing, listProject} from '../actions/list.ts';
import {type NonEmpty, sum} from '../support/collections.ts';
import {formatCount, plural} from '../support/text.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {printJson} from './output.ts';
import {causeLines, overviewLines, type Room, selectionLines, targetLines} from './text/account.ts';
import {heightOf, type Line, printSections, table, warning} from './text/lines.ts';

type Options = {lists?: boolean; all?: boolean};

const everything: Room = {targets: Infinity, causes: Infinity, filesOfCause: Infinity};

/** The first that fits the screen is taken. */
const summaries: NonEmpty<Room> = [
	{targets: 20, causes: 8, filesOfCause: 3},
	{targets: 10, causes: 5, filesOfCause: 2},
	{targets: 5, causes: 3, filesOfCause: 1},
	{targets: 3, causes: 3, filesOfCause: 1},
];
const shortestSummary: Room = {targets: 3, causes: 2, filesOfCause: 1};

const filesOfSmallProject = 20;
const usualRows = 24;

export const list: Handler<Options> = async (options, _operands, signal) => {
	const listing = await listProject(projectOptions(options), progressOf(signal));
	if (options.json) printJson(listingJson(listing));
	else if (options.lists) printSections(listLines(listing), summaryLines(listing));
	else printSections(...(options.all ? sectionsOf(listing, everything, true) : summaryOf(listing)));
};

function summaryOf(listing: Listing): Line[][] {
	if (listing.files.length <= filesOfSmallProject) return sectionsOf(listing, summaries[0], true);
	const rows = process.stdout.rows || usualRows;
	const room = summaries.find(tried => heightOf(sectionsOf(listing, tried, false)) < rows);
	return sectionsOf(listing, room ?? shortestSummary, false);
}

function sectionsOf(listing: Listing, room: Room, showsFiles: boolean): Line[][] {
	const {account, basis, isConfigured, notices} = listing;
	return [
		isConfigured ? overviewLines(account, basis) : [warning(notConfigured)],
		isConfigured || !showsFiles ? targetLines(account, room) : [],
		showsFiles ? fileLines(listing) : [],
		causeLines(account, room),
		notices,
		summaryLines(listing),
	];
}

const notConfigured = 'No build directory is configured, so this is the source tree, not a build';

function listingJson({files, skipped, unbuilt, lists, account, basis}: Listing): object {
	return {sources: files, skipped, unbuilt, lists, account: {...account, basis}};
}

function fileLines({files}: Listing): Line[] {
	const rows = files.map(({instances, format, path}) => [formatCount(instances), format, path]);
	return table(['instances', 'format', 'source'], rows, 'rll');
}

function listLines({lists}: Listing): Line[] {
	const rows = lists.map(({instances, files, name}) => [String(instances), String(files), name]);
	return table(['instances', 'files', 'list'], rows, 'rrl');
}

function summaryLines({files, account, unbuilt}: Listing): Line[] {
	const instances = sum(files, file => file.instances);
	const parts = [`${plural(instances, 'instance')} in ${plural(files.length, 'file')}`];
	const whole = sum(account.causes, cause => cause.files.length);
	parts.push(`${formatCount(whole)} left whole`);
	if (unbuilt.length > 0)
		parts.push(`${formatCount(unbuilt.length)} not compiled in this configuration`);
	return [parts.join('; '), ...selectionLines(account)];
}
