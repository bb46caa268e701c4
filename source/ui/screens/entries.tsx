import {type ReactElement, useMemo} from 'react';
import type {Entry} from '../../lists/tables.ts';
import {anyArchitecture} from '../../model/architecture.ts';
import {groupBy, largest, unique} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {plural} from '../../support/text.ts';
import {findTable} from '../../workspace/grid.ts';
import {Frame, useBodySize} from '../components/frame.tsx';
import {Panel} from '../components/panel.tsx';
import {type Column, Table} from '../components/table.tsx';
import {useChooser} from '../hooks/use-choices.ts';
import {useCursor} from '../hooks/use-cursor.ts';
import {useSession} from '../session.ts';
import {describeParameters} from '../text/choices.ts';

type KeyRow = {key: string; ownArchitectures: string; parameters: string};

/** The keys of a table whose cells can each have their own parameters. */
export function EntriesScreen({table}: {readonly table: string}): ReactElement {
	const {state, dispatch} = useSession();
	const {ask} = useChooser();
	const {filter} = state.view;
	const entries = findTable(state.preview.planning.project, table)?.entries;
	const all = useMemo(() => keyRows(entries ?? []), [entries]);
	const rows = useMemo(
		() => all.filter(row => Object.values(row).join(' ').includes(filter)),
		[all, filter],
	);
	const cursor = useCursor(rows.length, useBodySize().height - 3);

	const inspect = (): void => {
		const key = rows[cursor.index]?.key;
		if (key === undefined) throw new UserError('There is nothing to open.', '');
		dispatch({type: 'open', screen: {name: 'grid', subject: {table, key}}});
	};
	const keyWidth = Math.min(
		30,
		Math.max(
			3,
			largest(all, row => row.key.length),
		),
	);
	const columns: Array<Column<KeyRow>> = [
		{header: 'key', width: keyWidth, cut: 'middle', text: row => row.key},
		{header: 'own rule on', width: 13, text: row => row.ownArchitectures},
		{header: 'parameters', width: 20, grow: 1, text: row => row.parameters},
	];
	return (
		<Frame
			handlers={{...cursor.handlers, inspect, filter: () => ask('filter', '/', filter)}}
			note="Enter opens a key's grid of architectures and precisions."
		>
			<Panel title={table} summary={plural(rows.length, 'key')} aside={filter && `/${filter}`}>
				<Table columns={columns} rows={rows} cursor={cursor.index} whenEmpty="Nothing matches." />
			</Panel>
		</Frame>
	);
}

const keyRows = (all: Entry[]): KeyRow[] =>
	Array.from(
		groupBy(all, ({key}) => key),
		([key, entries]) => ({
			key,
			ownArchitectures: unique(entries.map(({arch}) => arch))
				.filter(arch => arch !== anyArchitecture)
				.join(' '),
			parameters: describeParameters(entries[0].parameters),
		}),
	);
