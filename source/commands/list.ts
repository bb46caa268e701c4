import {type Listing, listProject} from '../actions/list.ts';
import {sum} from '../support/collections.ts';
import {formatCount, plural} from '../support/text.ts';
import {progressOf, projectOptions} from './common.ts';
import type {Handler} from './options.ts';
import {printJson} from './output.ts';
import {causeLines, overviewLines, type Room, selectionLines, targetLines} from './text/account.ts';
import {type Line, printSections, table, warning} from './text/lines.ts';

type Options = {lists?: boolean; all?: boolean};

/** With these, the summary of a large project fits 24 rows. */
const oneScreen: Room = {targets: 5, causes: 3, filesOfCause: 1};
const smallProject: Room = {targets: 10, causes: 10, filesOfCause: 3};
const everything: Room = {targets: Infinity, causes: Infinity, filesOfCause: Infinity};

const filesOfSmallProject = 20;

export const list: Handler<Options> = async (options, _operands, signal) => {
	const listing = await listProject(projectOptions(options), progressOf(signal));
	if (options.json) return printJson(listingJson(listing));

	const {account, basis, files, isConfigured, notices} = listing;
	if (options.lists) return printSections(listLines(listing), summaryLines(listing));

	const isSmall = files.length <= filesOfSmallProject;
	const usualRoom = isSmall ? smallProject : oneScreen;
	const room = options.all ? everything : usualRoom;
	printSections(
		isConfigured ? overviewLines(account, basis) : [warning(notConfigured)],
		isConfigured || !isSmall ? targetLines(account, room) : [],
		options.all || isSmall ? fileLines(listing) : [],
		causeLines(account, room),
		notices,
		summaryLines(listing),
	);
};

const notConfigured =
	'No configured build directory: these are the lists of the source tree, not what a build compiles.';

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
