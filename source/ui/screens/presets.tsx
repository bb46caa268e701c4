import {Box, Text} from 'ink';
import SelectInput from 'ink-select-input';
import type {ReactElement} from 'react';
import type {Preset} from '../../project/config/resolve.ts';
import {Lines, type Size} from '../components/lines.tsx';
import {fit, selected, strong, subdued} from '../theme.ts';

type Props = Size & {
	readonly presets: Preset[];
	readonly applied: string[];
	readonly onPick: (name: string | undefined) => void;
};

const Indicator = ({isSelected}: {readonly isSelected?: boolean}): ReactElement => (
	<Text>{isSelected ? '›' : ' '}</Text>
);
const Item = ({
	isSelected,
	label,
}: {
	readonly isSelected?: boolean;
	readonly label: string;
}): ReactElement => <Text>{isSelected ? selected(label) : label}</Text>;

export function Presets({presets, applied, onPick, width, height}: Props): ReactElement {
	const label = (name: string, description: string): string =>
		fit(`${applied.includes(name) ? '*' : ' '} ${name.padEnd(18)} ${description}`, width - 1);
	const items = [
		...presets.map(({name, config}) => ({
			key: name,
			value: name,
			label: label(name, config.description ?? ''),
		})),
		{key: '', value: '', label: label('none', "Only the project's own preset and config")},
	];
	return (
		<Box flexDirection="column">
			<Lines
				lines={[
					`${strong('Presets')}  ${subdued('Enter picks one; * is applied; S in the planner saves your own')}`,
					' ',
				]}
			/>
			<SelectInput
				items={items}
				limit={height - 2}
				indicatorComponent={Indicator}
				itemComponent={Item}
				onSelect={({value}) => onPick(value || undefined)}
			/>
		</Box>
	);
}
