import {Box, Text} from 'ink';
import {type ReactElement, type ReactNode, useMemo} from 'react';
import {largest} from '../../support/collections.ts';
import {formatBytes, formatSeconds, plural} from '../../support/text.ts';
import {averageByColumn, drawAxis, drawCurve, drawSlots, type Scale} from '../text/chart.ts';
import type {Timeline} from '../text/timelines.ts';
import {tones} from '../theme.ts';
import {useSize} from './area.tsx';
import {toneOfLook} from './legend.tsx';

const [labelWidth, figureWidth] = [11, 10];

/** The rows that `<Schedule>` needs to give each build this many for its slots. */
export const scheduleRows = (builds: number, slotRows: number): number =>
	builds * (slotRows + 1) + 1;

/** Builds on one time scale, each with its memory beneath. A short area keeps what matters most. */
export function Schedule({timelines}: {readonly timelines: Timeline[]}): ReactElement {
	const {width, height} = useSize();
	const columns = width - labelWidth - figureWidth;
	const seconds = largest(timelines, timeline => timeline.seconds) || 1;
	const scale = useMemo(() => ({seconds, columns}), [seconds, columns]);
	const hasAllMemory = height >= scheduleRows(timelines.length, 1);
	const memoryRows = hasAllMemory ? timelines.length : 1;
	const rows = Math.max(1, Math.floor((height - 1 - memoryRows) / timelines.length));
	const mostBytes = largest(timelines, ({peakBytes}) => peakBytes);
	return (
		<>
			{timelines.map((timeline, index) => (
				<Box key={timeline.label} flexDirection="column" flexShrink={0}>
					<Slots timeline={timeline} rows={Math.min(rows, timeline.slots)} scale={scale} />
					{(hasAllMemory || index === timelines.length - 1) && (
						<Memory timeline={timeline} mostBytes={mostBytes} scale={scale} />
					)}
				</Box>
			))}
			<ChartRow label={<Text dimColor>time</Text>}>
				<Text dimColor>{drawAxis(scale)}</Text>
			</ChartRow>
		</>
	);
}

type PartProps = {readonly timeline: Timeline; readonly scale: Scale};

function Slots({timeline, rows, scale}: PartProps & {readonly rows: number}): ReactElement {
	const {label, tone, slots, seconds, isMeasured, spans} = timeline;
	const lines = useMemo(() => drawSlots(spans, slots, rows, scale), [spans, slots, rows, scale]);
	const labels = [
		<Text key="name" {...tones[tone]} bold>
			{label}
		</Text>,
		<Text key="slots" dimColor wrap="truncate">
			{plural(slots, 'slot')}
		</Text>,
	];
	const total = <Text bold>{`${isMeasured ? '' : '~'}${formatSeconds(seconds)}`}</Text>;
	return (
		<>
			{lines.map((strokes, row) => (
				<ChartRow key={row} label={labels[row]} figure={row === 0 && total}>
					{strokes.map(({text, look}, index) => (
						<Text key={index} {...tones[toneOfLook(look, tone)]}>
							{text}
						</Text>
					))}
				</ChartRow>
			))}
		</>
	);
}

function Memory({
	timeline,
	mostBytes,
	scale,
}: PartProps & {readonly mostBytes: number}): ReactElement {
	const {memory, peakBytes, isMemoryMeasured} = timeline;
	const curve = useMemo(
		() => averageByColumn(memory, scale, ({bytes}) => bytes / (mostBytes || 1)),
		[memory, mostBytes, scale],
	);
	const peak = peakBytes > 0 ? `${isMemoryMeasured ? '' : '~'}${formatBytes(peakBytes)}` : '';
	return (
		<ChartRow label={<Text dimColor>{' memory'}</Text>} figure={<Text dimColor>{peak}</Text>}>
			<Text {...tones.memory}>{drawCurve(curve)}</Text>
		</ChartRow>
	);
}

type RowProps = {
	readonly label: ReactNode;
	readonly figure?: ReactNode;
	readonly children: ReactNode;
};

function ChartRow({label, figure, children}: RowProps): ReactElement {
	return (
		<Box height={1} flexShrink={0}>
			<Box width={labelWidth} flexShrink={0}>
				{label}
			</Box>
			<Box flexGrow={1}>
				<Text>{children}</Text>
			</Box>
			<Box width={figureWidth} flexShrink={0} justifyContent="flex-end">
				{figure}
			</Box>
		</Box>
	);
}
