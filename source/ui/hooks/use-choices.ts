import picomatch from 'picomatch';
import {savePresetAs} from '../../actions/presets.ts';
import {replan} from '../../actions/replan.ts';
import type {Choices} from '../../model/choices.ts';
import {parseCount, parseSize} from '../../project/config/values.ts';
import {clamp} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {plural} from '../../support/text.ts';
import type {Planning} from '../../workspace/planning.ts';
import type {Handlers} from '../keys.ts';
import {noticesPage} from '../pages.ts';
import {useSession} from '../session.ts';
import {isOutdated, type Question} from '../state.ts';

/** What a screen does with the text typed at each of its prompts. */
export type Answers = Partial<Record<Question, (text: string) => void>>;

/** What has a shard count: a list or a precision, or with no name the whole build. */
export type Countable = {name: string | undefined; count: number; most: number};

export type Chooser = {
	choose: (changes: Choices, rebalance?: boolean) => void;
	/**
	 * The project under the latest choices, which a burst of keys may have put ahead of the
	 * screen.
	 */
	latest: () => Planning;
	ask: (question: Question, label: string, text?: string) => void;
};

export function useChooser(): Chooser {
	const {state, dispatch} = useSession();
	const {selection, preview} = state;
	return {
		choose(changes, rebalance = selection.rebalance) {
			const overrides = {...selection.options.overrides, ...changes};
			dispatch({
				type: 'choose',
				selection: {options: {...selection.options, overrides}, rebalance},
			});
		},
		latest: () =>
			isOutdated(state)
				? replan(state.reread ?? preview.planning, selection.options)
				: preview.planning,
		ask: (question, label, text = '') =>
			dispatch({type: 'prompt', prompt: {question, label, text}}),
	};
}

/**
 * The keys that the planner and the grid share. `countable` throws where the cursor has no
 * count.
 */
export function useChoices(countable: (planning: Planning) => Countable): {
	handlers: Handlers;
	answers: Answers;
} {
	const {state, dispatch, tasks} = useSession();
	const {choose, latest, ask} = useChooser();

	const changeCount = (change: number): void => {
		const planning = latest();
		const {choices} = planning;
		const {name, count, most} = countable(planning);
		if (most === 0) throw new UserError('There is no instance here to put in a shard.', '');
		const wanted = clamp(count + change, 1, most);
		if (wanted === fixedCount(choices, name))
			throw change < 0
				? new UserError('One shard is the least.', 'a lets the planner choose.')
				: new UserError(`${plural(most, 'instance')} fill no more shards.`, '');
		const strategy: Choices = choices.strategy === 'none' ? {strategy: 'balanced'} : {};
		choose({...strategy, ...withCount(choices, name, wanted)});
	};

	const handlers: Handlers = {
		fewer: () => changeCount(-1),
		more: () => changeCount(1),
		automatic() {
			const planning = latest();
			const {name} = countable(planning);
			if (fixedCount(planning.choices, name) === undefined)
				throw new UserError('The planner already chooses this count.', '- and + fix it.');
			choose(withCount(planning.choices, name, undefined));
		},
		generic() {
			const planning = latest();
			choose(toggleGenericOnly(planning.choices, countable(planning).name));
		},
		jobs: () => ask('jobs', 'Compiles at once, or auto:'),
		memory: () => ask('memory', 'Memory, such as 64G, or auto:'),
		savePreset: () => ask('preset', 'Name of the preset:'),
		notices: () => dispatch({type: 'open', screen: {name: 'page', ...noticesPage(state.preview)}}),
		inPlace: () => tasks.reviewInPlace(),
		undo() {
			if (state.history.length === 0) throw new UserError('There is nothing to undo.', '');
			dispatch({type: 'undo'});
		},
	};
	const answers: Answers = {
		jobs: text => choose({jobs: unlessAuto(text, parseCount)}),
		memory: text => choose({memory: unlessAuto(text, parseSize)}),
		preset(name) {
			const text = `Saved ${savePresetAs(latest(), name.trim())}`;
			dispatch({type: 'say', message: {text, tone: 'good'}});
		},
	};
	return {handlers, answers};
}

const unlessAuto = (text: string, parse: (text: string) => number): number | undefined =>
	/^\s*(?:auto)?\s*$/i.test(text) ? undefined : parse(text);

/** The count that the user fixed, if any. */
export function fixedCount({shards, listShards = {}}: Choices, name?: string): number | undefined {
	if (name === undefined) return shards;
	return Object.hasOwn(listShards, name) ? listShards[name] : undefined;
}

export function withCount(
	{listShards = {}}: Choices,
	name: string | undefined,
	count: number | undefined,
): Choices {
	if (name === undefined) return {shards: count};
	const {[name]: _, ...others} = listShards;
	return {listShards: count === undefined ? others : {...others, [name]: count}};
}

export const literalGlob = (text: string): string =>
	picomatch.scan(text).isGlob ? text.replaceAll(/[^\w/.:-]/g, '\\$&') : text;

function toggleGenericOnly({genericOnly = []}: Choices, name: string | undefined): Choices {
	// Lists of one name are told apart by a file before it, which the glob does not see.
	const glob = name === undefined ? '*' : literalGlob(name.replace(/.*:/, ''));
	const others = genericOnly.filter(other => other !== glob);
	return {genericOnly: genericOnly.includes(glob) ? others : [...others, glob]};
}
