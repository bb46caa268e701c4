import picomatch from 'picomatch';
import {proposeInPlace} from '../in-place/propose.ts';
import {placeOf} from '../lists/describe.ts';
import {generic} from '../model/architecture.ts';
import {type Choices, strategies} from '../model/choices.ts';
import {defaultModuloShards} from '../plan/assign.ts';
import {describeBound} from '../plan/explain.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {listPresets, savePreset} from '../project/config/resolve.ts';
import {parseArchitectures, parseCount, parseSize} from '../project/config/values.ts';
import {clamp} from '../support/collections.ts';
import {UserError} from '../support/errors.ts';
import {displayPath} from '../support/files.ts';
import {findTable, gridOf, toggleArchitecture, togglePrecision} from '../workspace/grid.ts';
import {isNarrowed} from '../workspace/load.ts';
import {planNotices} from '../workspace/notices.ts';
import {preparePlanning} from '../workspace/planning.ts';
import {instancesPage, textPage} from './pages.ts';
import {byRow, fixedCount, jobsOfRow, selectedRow} from './planner-model.ts';
import {cursorIn, keyRows} from './screens/grid.tsx';
import {type Session, withCount} from './session.ts';
import {currentView, type Prompt, sortOrders} from './state.ts';

/* What the keys of the planner and the grid do. None of it writes to the build. */

function ask(
	session: Session,
	label: string,
	text: string,
	onSubmit: Prompt['onSubmit'],
	onChange?: Prompt['onChange'],
): void {
	session.store.update({prompt: {label, text, onSubmit, onChange}});
}

const orAuto = (text: string, parse: (text: string) => number): number | undefined =>
	/^\s*(?:auto)?\s*$/i.test(text) ? undefined : parse(text);

function gridCursor({state, planning}: Session) {
	const view = currentView(state);
	if (view.screen.name !== 'grid') return undefined;
	const grid = gridOf(planning, view.screen.subject);
	return {grid, subject: view.screen.subject, ...cursorIn(grid, view)};
}

/** What the count and generic keys act on: a precision in the grid, and else a list or, with no name, all of them. */
function countable(
	session: Session,
): {name: string | undefined; count: number; most: number} | undefined {
	const {state, planning} = session;
	const cursor = gridCursor(session);
	if (cursor) {
		const {grid, precision} = cursor;
		if (grid.hasOwnCells || !precision) return undefined;
		return {
			name: precision,
			count: planning.choices.listShards?.[precision] ?? 0,
			most: grid.cell(grid.architectures[0]!, precision).count,
		};
	}
	const row = selectedRow(state);
	if (row?.kind !== 'list' && row?.kind !== 'all') return undefined;
	const shards = jobsOfRow(state.plan!, row).length;
	const automatic =
		planning.choices.strategy === 'modulo'
			? (planning.choices.shards ?? defaultModuloShards)
			: shards;
	return {
		name: row.kind === 'list' ? row.list.name : undefined,
		count: fixedCount(planning, row) ?? automatic,
		most: row.size,
	};
}

function step(session: Session, change: number): void {
	const target = countable(session);
	if (!target || target.most === 0) return;
	const strategy: Choices =
		session.planning.choices.strategy === 'none' ? {strategy: 'balanced'} : {};
	session.choose({
		...strategy,
		...withCount(session.planning, target.name, clamp(target.count + change, 1, target.most)),
	});
}

function changeCell(session: Session, settings: string): void {
	const {subject, arch, precision} = gridCursor(session)!;
	const {project, choices, overrides} = session.planning;
	const set = [
		...(choices.set ?? []),
		parseCellChange(
			`${subject!.table}/${subject!.key ?? '*'}/${arch ?? generic}/${precision ?? '*'} ${settings}`,
		).text,
	];
	// Proposing the edit applies rocFFT's own rules to it.
	if (findTable(project, subject!.table)?.isEditedInPlace)
		proposeInPlace(preparePlanning(project, {...overrides, set}, session.planning));
	session.choose({set});
}

function inspect(session: Session): void {
	const {state, planning} = session;
	const {screen, row: cursor, shard, filter} = currentView(state);
	const {root} = planning.project;
	if (screen.name === 'entries') {
		const key = keyRows(planning, screen.table, filter)[cursor]?.key;
		return key === undefined
			? undefined
			: session.open({name: 'grid', subject: {table: screen.table, key}});
	}
	const row = selectedRow(state);
	if (!row) return;
	if (row.kind === 'table')
		return session.open(
			!row.table.hasOwnCells ? {name: 'grid'} : {name: 'entries', table: row.table.name},
		);
	if (row.kind === 'skipped')
		return session.open({
			name: 'page',
			title: 'Left whole',
			lines: textPage([`${placeOf(root, row.entry)}: ${row.entry.reason}`]),
		});
	const jobs = jobsOfRow(state.plan!, row);
	const job = shard === undefined ? undefined : jobs[Math.min(shard, jobs.length - 1)];
	const items =
		job?.items ??
		(row.kind === 'list'
			? row.list.items
			: planning.workload.families.flatMap(family => family.items));
	session.open({
		name: 'page',
		title: job ? (job.kind === 'whole' ? job.name : `Shard ${jobs.indexOf(job) + 1}`) : row.label,
		lines: instancesPage(root, byRow(items)),
	});
}

const literalGlob = (text: string): string =>
	picomatch.scan(text).isGlob ? text.replaceAll(/[^\w/.:-]/g, '\\$&') : text;

export const choosing = {
	fewer: (session: Session) => step(session, -1),
	more: (session: Session) => step(session, 1),
	automatic(session: Session) {
		const target = countable(session);
		if (target) session.choose(withCount(session.planning, target.name, undefined));
	},
	generic(session: Session) {
		const target = countable(session);
		const {genericOnly = []} = session.planning.choices;
		const glob = target?.name === undefined ? '*' : literalGlob(target.name.replace(/.*:/, ''));
		if (target)
			session.choose({
				genericOnly: genericOnly.includes(glob)
					? genericOnly.filter(other => other !== glob)
					: [...genericOnly, glob],
			});
	},
	toggle(session: Session) {
		const {grid, arch, precision} = gridCursor(session)!;
		if (grid.hasOwnCells && arch && precision)
			changeCell(session, grid.cell(arch, precision).isOn ? 'off' : 'on');
		else if (precision) session.choose(togglePrecision(grid, precision));
		else if (arch) session.choose(toggleArchitecture(session.planning, grid, arch));
	},
	setValue(session: Session) {
		if (!gridCursor(session)!.grid.hasOwnCells)
			throw new UserError('These lists have no parameters by cell.', 'Space toggles.');
		ask(session, 'name=value', '', text => changeCell(session, text));
	},
	architectures: (session: Session) =>
		ask(session, 'Architectures', session.planning.choices.arch?.join(' ') ?? '', text =>
			session.choose({arch: parseArchitectures(text)}),
		),
	inspect,
	narrow(session: Session) {
		const row = selectedRow(session.state);
		const {root, declared} = session.planning.project;
		const files =
			row?.kind === 'list'
				? row.list.sources.map(source =>
						declared.sources.includes(source) ? row.list.file : source.path,
					)
				: [];
		const only =
			isNarrowed(session.planning.choices) || files.length === 0
				? ['**']
				: files.map(file => literalGlob(displayPath(root, file)));
		session.choose({only});
		session.store.dispatch({type: 'move', to: {row: 0, filter: ''}});
	},
	only: (session: Session) =>
		ask(session, 'Files', session.planning.choices.only?.join(' ') ?? '', text =>
			session.choose({only: text.trim() ? text.trim().split(/\s+/) : ['**']}),
		),
	strategy(session: Session) {
		const next =
			strategies[
				(strategies.indexOf(session.planning.choices.strategy ?? 'balanced') + 1) %
					strategies.length
			];
		session.choose({strategy: next, shards: undefined, listShards: undefined});
	},
	rebalance: (session: Session) => session.choose({}, {rebalance: true}),
	jobs: (session: Session) =>
		ask(session, 'Jobs, or auto', '', text => session.choose({jobs: orAuto(text, parseCount)})),
	memory: (session: Session) =>
		ask(session, 'Memory, such as 64G, or auto', '', text =>
			session.choose({memory: orAuto(text, parseSize)}),
		),
	options(session: Session) {
		const row = selectedRow(session.state);
		session.open({
			name: 'grid',
			subject: row?.kind === 'table' ? {table: row.table.name} : undefined,
		});
		session.store.dispatch({
			type: 'move',
			to: {row: Math.min(1, gridCursor(session)!.grid.precisions.length)},
		});
	},
	presets: (session: Session) =>
		session.open({
			name: 'presets',
			presets: listPresets(session.planning.project.root).filter(({config}) => !config.detect),
		}),
	savePreset(session: Session) {
		const {project, overrides} = session.planning;
		ask(session, 'Name of the preset', '', name =>
			session.say(
				`Saved ${displayPath(project.root, savePreset(project.root, name.trim(), project.presets, overrides))}`,
			),
		);
	},
	notices(session: Session) {
		const plan = session.state.plan!;
		session.open({
			name: 'page',
			title: 'About this plan',
			lines: textPage([
				`The lower bound is set by ${describeBound(plan.bound)}`,
				...planNotices(session.planning, plan),
			]),
		});
	},
	filter(session: Session) {
		const apply = (filter: string): void =>
			session.store.dispatch({type: 'move', to: {filter, row: 0}});
		ask(session, '/', currentView(session.state).filter, () => session.refine(), apply);
	},
	sort: ({store, state}: Session) =>
		store.update({sort: sortOrders[(sortOrders.indexOf(state.sort) + 1) % sortOrders.length]}),
	undo: (session: Session) => session.undo(),
};
