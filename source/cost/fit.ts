import type {Source} from '../lists/types.ts';
import type {Toolchain} from '../model/compile.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, median, unique} from '../support/collections.ts';
import {guess, shapeOf} from './model.ts';
import {fitFactors, type Term} from './regression.ts';
import type {Cost, FamilyCosts, GroupCosts, Observation} from './types.ts';

/** Fitting is cubic in this. */
export const maximumObservations = 160;

const spreads: Record<string, number> = {
	scale: 2,
	setup: 0.6,
	groups: 0.5,
	instances: 0.5,
	row: 0.35,
	statement: 1.2,
	site: 0.3,
};
const noise = {whole: 0.03, part: 0.2};

const manySingles = 5;

const siteOf = (id: string): string => id.slice(0, 10);
const groupOf = (id: string): string => id.slice(10);

/** Fits set-up, group and instance costs to the compiles of sources that share a prologue. */
export function fitFamily(
	sources: Source[],
	toolchain: Toolchain,
	observations: Observation[],
): FamilyCosts {
	// One statement can stand for none or for hundreds of instantiations; the rows of a list are much alike.
	const own = sources[0]!.format.hasEvenCosts ? 'row' : 'statement';
	const terms = (measure: 0 | 1) => {
		const prior = (kind: 'setup' | 'group' | 'instance'): number =>
			guess(kind, toolchain.language)[measure];
		return {
			setup: {prior: prior('setup'), factors: ['scale', 'setup']},
			group: (group: string): Term => ({
				prior: prior('group'),
				factors: ['scale', 'groups', `${own} ${group}`],
			}),
			instance: (group: string, site?: string): Term => ({
				prior: prior('instance'),
				factors: ['scale', 'instances', `${own} ${group}`, ...(site ? [`site ${site}`] : [])],
			}),
		};
	};
	const [time, memory] = ([0, 1] as const).map(measure => {
		const model = terms(measure);
		const samples = observations.flatMap(({ids, seconds, bytes, isPart}) => {
			const measured = [seconds, bytes][measure];
			if (!measured) return [];
			const parts = [
				...unique(ids.map(groupOf)).map(model.group),
				...ids.map(id => model.instance(groupOf(id), siteOf(id))),
			];
			return [
				{
					terms: isPart ? parts : [model.setup, ...parts],
					measured,
					noise: isPart ? noise.part : noise.whole,
				},
			];
		});
		// Among many compiles of one statement each, the cheapest is nearly all set-up.
		const singles =
			own === 'statement'
				? samples.filter(({terms: parts}) => parts.length === 3).map(({measured}) => measured)
				: [];
		if (singles.length >= manySingles)
			samples.push({terms: [model.setup], measured: 0.95 * Math.min(...singles), noise: 0.01});
		return {model, valueOf: fitFactors(samples, factor => spreads[factor.split(' ')[0]!]!)};
	});
	const costOf = (pick: (model: ReturnType<typeof terms>) => Term): Cost => [
		Number(time!.valueOf(pick(time!.model)).toPrecision(3)),
		Number(memory!.valueOf(pick(memory!.model)).toPrecision(3)),
	];

	const seen = unique(observations.flatMap(({ids}) => ids));
	const rows = groupBy(
		sources.flatMap(source => source.instances),
		instance => instance.group,
	);
	const groupCosts = (row: Instance): GroupCosts => ({
		kernel: row.kernel,
		shape: shapeOf(row),
		group: costOf(model => model.group(row.group)),
		instance: costOf(model => model.instance(row.group)),
	});
	return {
		toolchain: toolchain.key,
		kernel: sources[0]!.instances[0]?.kernel ?? '',
		setup: costOf(model => model.setup),
		hostShare: median(observations.flatMap(({hostShare}) => hostShare ?? [])),
		groups: Object.fromEntries(
			unique(seen.map(groupOf)).flatMap(group =>
				rows.has(group) ? [[group, groupCosts(rows.get(group)![0]!)]] : [],
			),
		),
		sites: Object.fromEntries(
			unique(seen.map(siteOf)).map(site => [
				site,
				costOf(() => ({prior: 1, factors: [`site ${site}`]})),
			]),
		),
	};
}
