import {describeBasis} from '../../plan/explain.ts';
import type {Plan} from '../../plan/planner.ts';
import type {Forecast} from '../../plan/types.ts';
import {cached} from '../../support/collections.ts';
import {formatBytes, formatSeconds} from '../../support/text.ts';
import {currentForecast} from '../../workspace/advice.ts';
import {planNotices} from '../../workspace/notices.ts';
import {type Planning, preparePlanning} from '../../workspace/planning.ts';
import type {State} from '../state.ts';
import {fit, good, strong, subdued, warning} from '../theme.ts';

const forecasts = new WeakMap<Planning['project'], Map<string, Forecast>>();
const notices = new WeakMap<Plan, string[]>();

export const forecastHeight = 3;

/** The build directory as it stands. Choices that only plan differently do not change it. */
export function forecastNow(planning: Planning): Forecast {
	const {project, overrides, limits} = planning;
	const {arch = [], precision = [], genericOnly = []} = project.stored?.choices ?? {};
	return cached(
		cached(forecasts, project, () => new Map()),
		JSON.stringify(limits),
		() =>
			currentForecast(
				preparePlanning(project, {...overrides, arch, precision, genericOnly}, planning),
			),
	);
}

/** Now against planned, and the first thing that the user must know. */
export function forecastLines({planning, plan, isDraft}: State, width: number): string[] {
	const {costs, limits} = planning!;
	const all = cached(notices, plan!, () => planNotices(planning!, plan!));
	const more = all.length > 1 ? ` (! shows ${all.length})` : '';
	const notice = all[0] ? warning(fit(all[0], width - more.length, 'middle')) + subdued(more) : '';
	if (plan!.jobs.length === 0) return ['', '', notice];
	const now = forecastNow(planning!);
	const wall = (seconds: number): string => formatSeconds(seconds + costs.startupSeconds);
	const planned = (plan!.wallSeconds > now.wallSeconds * 1.01 ? warning : good)(
		strong(wall(plan!.wallSeconds)),
	);
	const cause = {work: 'total work', memory: 'memory', instance: 'one compile'}[plan!.bound.cause];
	return [
		`now ${wall(now.wallSeconds)} → planned ${planned}   ${subdued(`bound ${wall(plan!.bound.seconds)}, set by ${cause}${isDraft ? '   refining…' : ''}`)}`,
		fit(
			`CPU ${formatSeconds(now.cpuSeconds)} → ${formatSeconds(plan!.cpuSeconds)}   memory ${formatBytes(now.peakBytes)} → ${formatBytes(plan!.peakBytes)} of ${formatBytes(limits.memory)}   ${describeBasis(plan!)}`,
			width,
		),
		notice,
	];
}
