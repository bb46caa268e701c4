import pMap from 'p-map';
import {Unreadable} from '../objects/elf.ts';
import {demangle, shorten} from '../objects/names.ts';
import {unique} from '../support/collections.ts';
import {type ObjectFacts, readObjectFacts} from './facts.ts';
import {familiesOf} from './families.ts';
import {findLinkFaults} from './linkage.ts';
import {findStartupChanges} from './startup.ts';
import {findSharedState} from './state.ts';
import type {CheckedObject, Finding, Hazard} from './types.ts';
import {scanFamily} from './unit/scan.ts';

export type {CheckedObject, Hazard} from './types.ts';

export type HazardInput = {
	/** All the stand-ins and shards of one target, and those of its other objects that are built. */
	objects: CheckedObject[];
	cacheDirectory: string;
	jobs: number;
	signal?: AbortSignal;
};

/**
 * Finds the sources whose shards might not behave as the original does. Each is named once, for its
 * first cause.
 */
export async function findHazards(input: HazardInput): Promise<Hazard[]> {
	const findings: Finding[] = [];
	const orRefuse = async <Result>(objects: CheckedObject[], read: () => Promise<Result[]>) => {
		try {
			return await read();
		} catch (error) {
			if (!(error instanceof Unreadable)) throw error;
			const explain = () => `the compiled code cannot be checked: ${error.message}`;
			findings.push({objects, symbol: '', explain});
			return [];
		}
	};

	const options = {concurrency: input.jobs, signal: input.signal};
	const read = await pMap(
		input.objects,
		object => orRefuse([object], async () => [await readObjectFacts(object, input)]),
		options,
	);
	const facts = read.flat();
	const checks = await pMap(
		familiesOf(facts),
		family => orRefuse(family, () => checkFamily(family, input)),
		options,
	);
	const constants = unique(checks.flat().flatMap(check => check.constants));
	return describe([
		...findings,
		...checks.flat().flatMap(check => check.findings),
		...findLinkFaults(facts, constants),
	]);
}

type FamilyCheck = {findings: Finding[]; constants: string[]};

async function checkFamily(family: ObjectFacts[], input: HazardInput): Promise<FamilyCheck[]> {
	const isRegrouped = family.length > 1 || family.some(({sources}) => sources.length > 1);
	const startup = findStartupChanges(family);
	if (!isRegrouped) return [{findings: startup, constants: []}];
	const units = await scanFamily(family, input);
	const findings = [...findSharedState(family, units), ...startup];
	return [{findings, constants: [...units.values()].flatMap(unit => unit.constants)}];
}

async function describe(findings: Finding[]): Promise<Hazard[]> {
	const named = new Set<string>();
	const firsts = findings.flatMap(finding => {
		const all = unique(finding.objects.flatMap(({sources}) => sources));
		const sources = all.filter(source => !named.has(source));
		for (const source of sources) named.add(source);
		return sources.length > 0 ? [{...finding, sources}] : [];
	});
	const names = await demangle(firsts.map(({symbol}) => symbol));
	return firsts.map(({sources, explain, symbol, place}, index) => ({
		sources,
		reason: explain(shorten(names[index] ?? symbol)),
		...place,
	}));
}
