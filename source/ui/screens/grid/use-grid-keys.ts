import {previewInPlace} from '../../../actions/in-place.ts';
import {replan} from '../../../actions/replan.ts';
import {anyArchitecture} from '../../../model/architecture.ts';
import {parseCellChange} from '../../../project/config/cell-changes.ts';
import {parseArchitectures} from '../../../project/config/values.ts';
import {UserError} from '../../../support/errors.ts';
import {
	findTable,
	type Grid,
	gridOf,
	type Subject,
	toggleArchitecture,
	togglePrecision,
} from '../../../workspace/grid.ts';
import {type Answers, fixedCount, useChoices, useChooser} from '../../hooks/use-choices.ts';
import type {Handlers} from '../../keys.ts';
import {useSession} from '../../session.ts';
import type {GridCursor} from './explain.ts';

export function useGridKeys(
	shown: Grid,
	subject: Subject | undefined,
	{arch, precision}: GridCursor,
): {handlers: Handlers; answers: Answers} {
	const {selection, preview} = useSession().state;
	const {choose, latest, ask} = useChooser();
	const shared = useChoices(({choices}) => {
		if (shown.hasOwnCells || precision === undefined)
			throw new UserError('Only a precision of C++ lists has a shard count.', '');
		const {count, kept} = shown.cell(shown.architectures[0] ?? anyArchitecture, precision);
		return {name: precision, count: fixedCount(choices, precision) ?? 0, most: count + kept};
	});

	const changeCell = (settings: string): void => {
		if (!subject) return;
		const planning = latest();
		const cell = [subject.table, subject.key ?? '*', arch ?? anyArchitecture, precision ?? '*'];
		const set = [
			...(planning.choices.set ?? []),
			parseCellChange(`${cell.join('/')} ${settings}`).text,
		];
		// Proposing the edit applies the project's own rules to it.
		if (findTable(planning.project, subject.table)?.isEditedInPlace)
			previewInPlace(
				replan(planning, {...selection.options, overrides: {...planning.overrides, set}}),
			);
		choose({set});
	};

	const toggle = (): void => {
		const planning = latest();
		const grid = planning === preview.planning ? shown : gridOf(planning, subject);
		if (grid.hasOwnCells && arch && precision)
			changeCell(grid.cell(arch, precision).isOn ? 'off' : 'on');
		else if (precision) choose(togglePrecision(grid, precision));
		else if (arch) choose(toggleArchitecture(planning, grid, arch));
		else throw new UserError('Move to a precision or an architecture first.', '');
	};

	const handlers: Handlers = {
		...shared.handlers,
		toggle,
		architectures: () => ask('architectures', 'Architectures:', latest().choices.arch?.join(' ')),
		setValue: shown.hasOwnCells ? () => ask('cell', 'name=value:') : undefined,
	};
	const answers: Answers = {
		...shared.answers,
		architectures: text => choose({arch: parseArchitectures(text)}),
		cell: changeCell,
	};
	return {handlers, answers};
}
