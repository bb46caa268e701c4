import type {Instance} from '../../model/instance.ts';
import {digest} from '../../support/files.ts';
import {guardsIn, type Macros} from '../macros.ts';
import {type Branch, type Guards, guardMacros, isDeviceOnlyMacro} from '../scanner/conditions.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Call} from './calls.ts';
import {aliasesOf, hasChoice, type Part} from './lists.ts';
import type {Row} from './rows.ts';
import {argumentText, isChoice} from './type-names.ts';

/** Where an instance is written. */
export type Origin = {id: string; call: Call; part: Part; row: Row};

export type Instances = {instances: Instance[]; origins: Map<string, Origin[]>};

type Place = {file: CppFile; path: string; macros: Macros};

export function listInstances(calls: Call[], place: Place): Instances {
	const found: Instances = {instances: [], origins: new Map()};
	for (const call of calls) {
		assertSameInEveryPass(call, place);
		addInstances(found, call, place);
	}
	return found;
}

function addInstances({instances, origins}: Instances, call: Call, place: Place): void {
	const {file, path, macros} = place;
	const isCallActive = macros.hold(guardsIn(file, call.start));
	const tied = findTiedRows(call, macros);
	const tiedKey = digest([...tied].map(row => row.key).join());
	const dropsWithSite = hasChoice(call.list);
	let index = 0;
	for (const part of call.list.parts) {
		const prefix = call.list.parts.length > 1 ? keyOfPart(call, part) : call.key;
		const list = aliasesOf(part.steps).at(-1)?.name ?? call.owner.name ?? part.tuple.name;
		const context = contextOf(part);
		const rowFile = part.tuple.file === file ? path : part.tuple.file.path;
		for (const row of part.rows) {
			const isActive = isCallActive && macros.hold(row.guards);
			const {kernel, text, line} = row;
			const group = tied.has(row) ? tiedKey : row.key;
			const id = (tied.has(row) ? call.key : prefix) + group;
			if (!row.isFiller) {
				const instance: Instance = {
					id,
					group,
					site: call.key,
					list,
					context,
					kernel,
					text,
					file: rowFile,
					line,
					index,
					isActive,
				};
				if (dropsWithSite) instance.dropsWithSite = true;
				instances.push(instance);
				origins.getOrInsertComputed(id, () => []).push({id, call, part, row});
			}
			if (isActive) index++;
		}
	}
}

/** One list may be joined several times, with other arguments. */
function keyOfPart(call: Call, {steps}: Part): string {
	const way = steps.map(step => {
		const {type} = step;
		if (step.alias) return type.name + argumentText(type);
		const [condition] = type.argumentItems;
		const branch = type.argumentItems.findIndex(({end}) => end >= step.item.end);
		return condition && isChoice(type) ? `${type.file.text(condition).trim()} ${branch}` : '';
	});
	return digest([call.key, ...way].join(), 10);
}

/** The arguments that the call, and then each join, gives to a list. */
const contextOf = ({steps}: Part): string =>
	steps
		.filter(({alias}, index) => alias && !steps[index - 1]?.alias)
		.map(({type}) => argumentText(type))
		.join('');

/**
 * A kernel's host stub and its device code must lie in one file. A row that every device pass has
 * whenever the host has it brings both. If some row is otherwise, its device code may come from
 * another guarded row, so all such rows of the call become one instance.
 */
function findTiedRows({list}: Call, macros: Macros): Set<Row> {
	const guarded = list.parts.flatMap(({rows}) => rows.filter(({guards}) => guards.length > 0));
	if (guarded.every(({guards}) => !mayLackDeviceCode(guards, macros))) return new Set();
	const dependsOnPass = ({guards}: Row): boolean =>
		guardMacros(guards).some(name => macros.dependsOnPass(name));
	return new Set(guarded.filter(dependsOnPass));
}

function assertSameInEveryPass({start, list}: Call, {file, macros}: Place): void {
	const places = list.aliases.map(({target, declaration}) => ({...declaration, file: target.file}));
	for (const place of [{file, start}, ...places]) {
		if (!mayLackDeviceCode(guardsIn(place.file, place.start), macros)) continue;
		throw place.file.notUnderstood(
			place.start,
			'the host and device passes may build different lists here',
			'Put the #if around the rows of one list.',
		);
	}
}

const mayLackDeviceCode = (guards: Guards, macros: Macros): boolean =>
	guards.some(branch => !onlyAddsOnDevice(branch, macros));

/** As `#if defined(__gfx94__) || defined(OTHER)` does, and its `#else` does not. */
function onlyAddsOnDevice(branch: Branch, macros: Macros): boolean {
	const dependent = guardMacros([branch]).filter(name => macros.dependsOnPass(name));
	if (dependent.length === 0) return true;
	const [line = '', later] = branch;
	const isPositive = !/^#ifndef|[!<>=?^~-]/.test(line.replaceAll(/>=? ?\d+/g, ''));
	return later === undefined && isPositive && dependent.every(isDeviceOnlyMacro);
}
