import {type Choices, strategies} from '../../../model/choices.ts';
import {defaultModuloShards} from '../../../plan/assign.ts';
import type {Job} from '../../../plan/types.ts';
import {unique} from '../../../support/collections.ts';
import {UserError} from '../../../support/errors.ts';
import {displayPath} from '../../../support/files.ts';
import {isNarrowed, type Project} from '../../../workspace/load.ts';
import {
	type Answers,
	type Countable,
	fixedCount,
	literalGlob,
	useChoices,
	useChooser,
} from '../../hooks/use-choices.ts';
import {useOutcomeKeys} from '../../hooks/use-outcome-keys.ts';
import type {Handlers} from '../../keys.ts';
import {causesPage} from '../../pages.ts';
import {useSession} from '../../session.ts';
import type {Screen} from '../../state.ts';
import {compileNamer} from '../../text/compiles.ts';
import {holdsInstances} from '../../text/timelines.ts';
import type {Row, Work} from './rows.ts';

/**
 * The row under the cursor with its planned work, and the compile under the cursor of that pane.
 */
export type Selected = {row: Row | undefined; work: Work; compile: Job | undefined};

export function usePlannerKeys(selected: Selected): {handlers: Handlers; answers: Answers} {
	const {state, dispatch, tasks} = useSession();
	const {choose, latest, ask} = useChooser();
	const shared = useChoices(({choices}) => countableOf(selected, choices));
	const {view, preview} = state;
	const {row, work, compile} = selected;
	const open = (screen: Screen): void => dispatch({type: 'open', screen});

	const handlers: Handlers = {
		...shared.handlers,
		...useOutcomeKeys(),
		inspect() {
			if (!compile) return open(screenFor(row));
			if (compile.items.length === 0) throw new UserError('This file holds no instance.', '');
			open({name: 'instances', title: compileNamer(preview.plan)(compile), items: compile.items});
		},
		pane() {
			if (work.jobs.length === 0) throw new UserError('This row has no planned compiles.', '');
			dispatch({type: 'move', to: {compile: view.compile === undefined ? 0 : undefined}});
		},
		narrow() {
			const {choices, project} = latest();
			choose({only: isNarrowed(choices) ? ['**'] : globsOf(selected, project)});
			dispatch({type: 'move', to: {row: 0, filter: '', compile: undefined}});
		},
		strategy() {
			const index = strategies.indexOf(latest().choices.strategy ?? 'balanced');
			const strategy = strategies[(index + 1) % strategies.length];
			choose({strategy, shards: undefined, listShards: undefined});
		},
		options() {
			const subject = row?.kind === 'table' ? {table: row.table.name} : undefined;
			dispatch({type: 'open', screen: {name: 'grid', subject}, at: {row: 1}});
		},
		only: () => ask('only', 'Files, by glob:', latest().choices.only?.join(' ')),
		filter: () => ask('filter', '/', view.filter),
		sort: () => dispatch({type: 'move', to: {order: view.order + 1}}),
		rebalance: () => choose({}, true),
		presets: () => open({name: 'presets'}),
		write: tasks.reviewWrite,
		restore: tasks.reviewRestore,
		build: tasks.build,
		verify: () => tasks.verify({original: false}),
		compare: () => tasks.verify({original: true}),
		watch: () => tasks.watch({targets: [], isAutomatic: false}),
	};
	const only = (text: string): void => choose({only: text.match(/\S+/g) ?? ['**']});
	return {handlers, answers: {...shared.answers, only}};
}

function countableOf({row, work}: Selected, choices: Choices): Countable {
	if (row?.kind === 'target')
		throw new UserError('A target has no count of its own.', 'Enter opens its lists, which do.');
	if (row?.kind !== 'list' && row?.kind !== 'all')
		throw new UserError('This row has no shards.', 'Choose a list, or the whole build.');
	const name = row.kind === 'list' ? row.list.name : undefined;
	const compiles = work.jobs.filter(holdsInstances);
	const shards = compiles.filter(({kind}) => kind === 'shard').length || compiles.length;
	const automatic =
		choices.strategy === 'modulo' ? (choices.shards ?? defaultModuloShards) : shards;
	return {name, count: fixedCount(choices, name) ?? automatic, most: row.instances};
}

function screenFor(row: Row | undefined): Screen {
	switch (row?.kind) {
		case 'all':
			return {name: 'planner', scope: {kind: 'lists'}};
		case 'target':
			return {name: 'planner', scope: {kind: 'target', name: row.target}};
		case 'list':
			return {name: 'instances', title: row.name, items: row.list.items};
		case 'table':
			return row.table.hasOwnCells ? {name: 'entries', table: row.table.name} : {name: 'grid'};
		case 'causes':
			return {name: 'page', ...causesPage(row.causes)};
		case 'file':
			return {name: 'page', ...causesPage([{...row.cause, ...row.file, files: [row.file]}])};
		case undefined:
			throw new UserError('There is nothing to open.', '');
	}
}

function globsOf({row, work}: Selected, {root, declared}: Project): string[] {
	if (row?.kind === 'file') return [literalGlob(row.file.path)];
	const items = row?.kind === 'list' ? row.list.items : work.jobs.flatMap(job => job.items);
	if (row?.kind === 'all' || items.length === 0)
		throw new UserError('Space needs a list, or a target that has some.', 'f takes any glob.');
	// A declared list is selected by the file that declares it.
	const files = items.map(({source, instance}) =>
		declared.sources.includes(source) ? instance.file : source.path,
	);
	return unique(files).map(file => literalGlob(displayPath(root, file)));
}
