import path from 'node:path';
import {Box} from 'ink';
import type {ReactElement, ReactNode} from 'react';
import {cached} from '../../support/collections.ts';
import {formatBytes, plural} from '../../support/text.ts';
import {turnedOff} from '../../workspace/notices.ts';
import type {Planning} from '../../workspace/planning.ts';
import {configuredArchitectures} from '../../workspace/switches.ts';
import {bindingsOn} from '../keys.ts';
import {currentView, type State} from '../state.ts';
import {accent, bad, fit, good, selected, strong, subdued, warning, widthOf} from '../theme.ts';
import {Lines, type Size} from './lines.tsx';

/** The header, the status line and the footer. */
export const frameHeight = 3;

const summaries = new WeakMap<Planning, {subject: string; off: string}>();

function header(planning: Planning, width: number): string {
	const {project, choices, limits} = planning;
	const {subject, off} = cached(summaries, planning, () => {
		const architectures = choices.arch?.length
			? choices.arch
			: configuredArchitectures(planning.project);
		const parts = [
			path.basename(project.root),
			project.settings.presets.join(' '),
			architectures.join(' '),
			choices.precision?.join(' '),
		];
		return {
			subject: parts.filter(Boolean).join(' · '),
			off: turnedOff(planning) > 0 ? `${turnedOff(planning)} turned off  ` : '',
		};
	});
	const machine = `${plural(limits.jobs, 'job')} · ${formatBytes(limits.memory)}`;
	return `${selected(strong(' shard-tui '))} ${fit(subject, width - 13 - off.length - machine.length)} ${warning(off)}${subdued(machine)}`;
}

function status({prompt, message, step}: State, width: number): string {
	if (prompt)
		return `${accent(prompt.label)} ${fit(`${prompt.text}▏`, width - prompt.label.length - 1, 'start')}`;
	if (message)
		return (message.isError ? bad : good)(
			fit(`${message.isError ? '! ' : ''}${message.text}`, width, 'middle'),
		);
	return step ? accent(fit(`${step}…`, width)) : '';
}

function footer(state: State, width: number): string {
	const {name} = currentView(state).screen;
	const isIdle = (action: string): boolean =>
		(action === 'edit' && !state.outcome?.result.failures[0]?.file) ||
		(action === 'back' && name === 'planner');
	const hints = state.prompt
		? [
				['Enter', 'accept'],
				['Esc', 'cancel'],
			]
		: bindingsOn(name).flatMap(([action, {keys, hint}]) => {
				const key = action === 'more' ? (name === 'grid' ? '-+' : '←→') : keys[0]!;
				return hint && !isIdle(action)
					? [[key, action === 'back' && state.step ? 'stop' : hint]]
					: [];
			});
	const line = (): string =>
		hints.map(([key, hint]) => `${accent(key!)} ${subdued(hint!)}`).join('  ');
	// Help and quit always stay.
	while (widthOf(line()) > width) hints.splice(-3, 1);
	return line();
}

export function Frame({
	state,
	width,
	height,
	children,
}: Size & {readonly state: State; readonly children: ReactNode}): ReactElement {
	return (
		<Box flexDirection="column" width={width} height={height}>
			<Lines lines={[header(state.planning!, width)]} />
			<Box flexDirection="column" height={height - frameHeight} flexShrink={0} overflow="hidden">
				{children}
			</Box>
			<Lines lines={[status(state, width), footer(state, width)]} />
		</Box>
	);
}
