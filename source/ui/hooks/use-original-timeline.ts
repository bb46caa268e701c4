import {useMemo} from 'react';
import {useSession} from '../session.ts';
import {
	asOriginal,
	forecastTimeline,
	holdsInstances,
	stretch,
	type Timeline,
} from '../text/timelines.ts';

/** The picture of the project's own build, for a comparison that gives it this many seconds. */
export function useOriginalTimeline(seconds: number | undefined): Timeline | undefined {
	const {baseline, baselineSeconds} = useSession().state.preview.outlook;
	return useMemo(() => {
		if (seconds === undefined) return undefined;
		const timeline = {
			...asOriginal,
			...forecastTimeline(baseline, baselineSeconds, holdsInstances),
		};
		return stretch(timeline, seconds);
	}, [baseline, baselineSeconds, seconds]);
}
