import {Text} from 'ink';
import SelectInput, {type IndicatorProps, type ItemProps} from 'ink-select-input';
import {type ReactElement, useMemo, useState} from 'react';
import {type PresetPreview, presetsOf, previewPreset, withPreset} from '../../actions/presets.ts';
import {largest} from '../../support/collections.ts';
import {describeError} from '../../support/errors.ts';
import {formatCount, plural} from '../../support/text.ts';
import type {Planning} from '../../workspace/planning.ts';
import {Area, useSize} from '../components/area.tsx';
import {Frame, useBodySize} from '../components/frame.tsx';
import {Panel, usePanelInside} from '../components/panel.tsx';
import {Paragraphs} from '../components/paragraphs.tsx';
import {useSession} from '../session.ts';
import {pad, truncate} from '../text/cells.ts';
import {type Paragraph, paragraphs} from '../text/paragraphs.ts';
import {tones} from '../theme.ts';

type Entry = {name: string | undefined; description: string};

const none: Entry = {name: undefined, description: "Only the project's own preset and config"};
const effectRows = 6;

/** The menu has these keys. */
const leaveToMenu = (): void => {};

export function PresetsScreen(): ReactElement {
	const {state, dispatch} = useSession();
	const {planning} = state.preview;
	const {root, settings} = planning.project;
	const {options, rebalance} = state.selection;
	const body = useBodySize();
	const menu = usePanelInside({...body, height: body.height - effectRows});
	const entries = useMemo(() => [...presetsOf(root), none], [root]);
	const [highlighted, setHighlighted] = useState(entries[0] ?? none);
	const effect = useMemo(() => describeEffect(planning, highlighted), [planning, highlighted]);

	const pick = ({name}: Entry, keepNearest?: boolean): void => {
		const picked = withPreset(options, name);
		const overrides = {...picked.overrides, keepNearest};
		dispatch({type: 'back'});
		dispatch({type: 'choose', selection: {options: {...picked, overrides}, rebalance}});
	};
	const nameWidth = largest(entries, ({name = 'none'}) => name.length);
	const items = entries.map(entry => {
		const {name = 'none', description} = entry;
		const mark = settings.presets.includes(name) ? '*' : ' ';
		return {key: name, value: entry, label: `${mark} ${pad(name, nameWidth)}  ${description}`};
	});
	const handlers = {up: leaveToMenu, down: leaveToMenu, pick: leaveToMenu};

	return (
		<Frame
			handlers={
				effect.lacksGeneric ? {...handlers, nearest: () => pick(highlighted, true)} : handlers
			}
			note="A preset starts from its own choices. S in the planner saves yours."
		>
			<Panel title="Presets" aside="* in use" height={body.height - effectRows}>
				<Area {...menu}>
					<SelectInput
						items={items}
						limit={menu.height}
						indicatorComponent={Indicator}
						itemComponent={Item}
						onHighlight={({value}) => setHighlighted(value)}
						onSelect={({value}) => pick(value)}
					/>
				</Area>
			</Panel>
			<Panel title={`What ${highlighted.name ?? 'none'} changes`} height={effectRows}>
				<Paragraphs content={effect.content} />
			</Panel>
		</Frame>
	);
}

function Indicator({isSelected}: IndicatorProps): ReactElement {
	return <Text inverse={isSelected}>{isSelected ? '›' : ' '}</Text>;
}

function Item({isSelected, label}: ItemProps): ReactElement {
	const width = useSize().width - 1;
	return (
		<Text {...tones[isSelected ? 'selected' : 'plain']}>{pad(truncate(label, width), width)}</Text>
	);
}

type Effect = {content: Paragraph[]; lacksGeneric: boolean};

function describeEffect(planning: Planning, {name, description}: Entry): Effect {
	try {
		const preview = previewPreset(planning, name);
		const content = [{text: description}, ...describeOmissions(preview)];
		return {content, lacksGeneric: preview.listsWithoutGeneric > 0};
	} catch (error) {
		return {content: paragraphs([describeError(error)], 'bad'), lacksGeneric: false};
	}
}

function describeOmissions({total, turnedOff, listsWithoutGeneric}: PresetPreview): Paragraph[] {
	const count = plural(total, 'instance');
	const omissions: Paragraph =
		turnedOff > 0
			? {text: `It turns off ${formatCount(turnedOff)} of ${count}.`, tone: 'warning'}
			: {text: `It builds all ${count}.`};
	if (listsWithoutGeneric === 0) return [omissions];
	const lists = plural(listsWithoutGeneric, 'list');
	const text = `No row supports every problem in ${lists}, so all their rows stay. n uses the preset and keeps only the nearest row of each.`;
	return [omissions, {text, tone: 'warning'}];
}
