import type {ReactElement} from 'react';
import {useSession} from '../session.ts';
import {blank} from '../text/paragraphs.ts';
import {PageScreen} from './page.tsx';

export function SetupScreen(): ReactElement {
	const {state, tasks} = useSession();
	const {buildPath} = state.preview.planning.project;
	const content = [
		{
			text: 'There is no configured build directory. shard-tui learns from one what is built, and how.',
		},
		blank,
		{term: 'Enter', text: `configures ${buildPath} with CMake and Ninja, and default options`},
		{term: 'Esc', text: 'previews the lists without one'},
		blank,
		{
			text: 'If your project needs options, configure it with -G Ninja, and pass the directory with -B.',
		},
	];
	return <PageScreen title="Set up" content={content} handlers={{configure: tasks.configure}} />;
}
