import type {Choices} from '../../model/choices.ts';
import {formatCount, formatPercent, formatSeconds, plural} from '../../support/text.ts';
import {
	type Account,
	type Cause,
	describeOnly,
	type Share,
	type Tally,
	type Treatment,
	treatmentNames,
} from '../../workspace/account.ts';
import {fitted, heading, type Line, subdued, table, warning} from './lines.ts';

/** How many of each to show. */
export type Room = {targets: number; causes: number; filesOfCause: number};

const treatments: Treatment[] = ['split', 'merged', 'lean', 'notGenerated', 'unchanged'];

export function overviewLines({all, improvable, by}: Tally, basis: string): Line[] {
	if (all.compiles === 0) return [];
	const shareOfTime = ({seconds}: Share): string => formatPercent(seconds / (all.seconds || 1));
	const describe = (name: Treatment): string =>
		`${formatCount(by[name].compiles)} ${treatmentNames[name]} (${shareOfTime(by[name])})`;
	const parts = treatments.filter(name => by[name].compiles > 0).map(describe);
	const size = `${plural(all.compiles, 'compile')}, ${formatSeconds(all.seconds)} of CPU time`;
	const count = formatCount(improvable.compiles);
	const reach = `${count} of them, which take ${shareOfTime(improvable)} of that time`;
	return [
		`The project's own build: ${size} (${basis})`,
		heading(`shard-tui can improve ${improvable.compiles > 0 ? reach : 'none of them'}`),
		`  ${parts.join(', ')}`,
	];
}

export function targetLines({targets}: Account, room: Room): Line[] {
	const rows = targets
		.slice(0, room.targets)
		.map(({name, all, by, instances}) => [
			formatSeconds(all.seconds),
			formatCount(all.compiles),
			...[by.split, by.merged, by.lean].map(({compiles}) =>
				compiles ? formatCount(compiles) : '-',
			),
			formatCount(instances),
			name,
		]);
	const headers = ['CPU time', 'compiles', 'split', 'merged', 'lean only', 'instances', 'target'];
	return [
		...table(headers, rows, 'rrrrrrl'),
		...leftOut(targets.length - rows.length, 'cheaper target'),
	];
}

export function causeLines({causes}: Account, room: Room): Line[] {
	if (causes.length === 0) return [];
	return [
		heading('Left whole, dearest first:'),
		...causes.slice(0, room.causes).flatMap(cause => describeCause(cause, room.filesOfCause)),
		...leftOut(causes.length - room.causes, 'more cause'),
	];
}

const leftOut = (count: number, noun: string): Line[] =>
	count > 0 ? [subdued(`…and ${plural(count, noun)}; list --all shows everything`)] : [];

function describeCause(cause: Cause, filesShown: number): Line[] {
	const {files, seconds, compiles, place, reason, hint} = cause;
	const time = compiles > 0 ? `, ${formatSeconds(seconds)}` : '';
	const names = files.slice(0, filesShown).map(({path, line}) => (line ? `${path}:${line}` : path));
	const more = files.length - names.length;
	const lines = names.map((name, index) =>
		more > 0 && index === names.length - 1 ? `${name}, and ${formatCount(more)} more` : name,
	);
	return [
		`${plural(files.length, 'file')}${time}: ${place ? `${place}: ` : ''}${reason}`,
		...lines.map(line => subdued(`  ${fitted(line, 2)}`)),
		...(hint ? [`  ${hint}`] : []),
	];
}

/** `--only` is remembered, so every command says when it leaves part of the build out. */
export function selectionLines(choices: Choices): Line[] {
	const line = describeOnly(choices);
	return line ? [warning(line)] : [];
}
