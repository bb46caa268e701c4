import type {ReactElement} from 'react';
import type {Screen} from '../state.ts';
import {BuildScreen} from './build.tsx';
import {EntriesScreen} from './entries.tsx';
import {GridScreen} from './grid/grid.tsx';
import {InstancesScreen} from './instances/instances.tsx';
import {PageScreen} from './page.tsx';
import {PlannerScreen} from './planner/planner.tsx';
import {PresetsScreen} from './presets.tsx';
import {ReportScreen} from './report.tsx';
import {ResultScreen} from './result.tsx';
import {ReviewScreen} from './review.tsx';
import {SetupScreen} from './setup.tsx';
import {WatchScreen} from './watch.tsx';

export function CurrentScreen({screen}: {readonly screen: Screen}): ReactElement {
	switch (screen.name) {
		case 'planner':
			return <PlannerScreen {...screen} />;
		case 'instances':
			return <InstancesScreen {...screen} />;
		case 'grid':
			return <GridScreen {...screen} />;
		case 'entries':
			return <EntriesScreen {...screen} />;
		case 'presets':
			return <PresetsScreen />;
		case 'setup':
			return <SetupScreen />;
		case 'review':
			return <ReviewScreen {...screen} />;
		case 'build':
			return <BuildScreen />;
		case 'result':
			return <ResultScreen {...screen} />;
		case 'watch':
			return <WatchScreen />;
		case 'report':
			return <ReportScreen {...screen} />;
		case 'page':
			return <PageScreen {...screen} />;
	}
}
