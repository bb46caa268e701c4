import path from 'node:path';
import type {BuiltSource} from '../lists/sources.ts';
import type {Instance} from '../model/instance.ts';
import {groupBy, unique} from '../support/collections.ts';
import type {Family, List} from './types.ts';

export type ListNamer = (instance: Instance, source: BuiltSource) => string;

/** A list's own name, with as much of its path as tells it from its namesakes. */
export function listNamer(sources: BuiltSource[]): ListNamer {
	const isMerged = ({format}: BuiltSource): boolean => format.standIn === 'none';
	const files = new Map<string, Set<string>>();
	for (const {instances} of sources.filter(source => !isMerged(source))) {
		for (const {list, file} of instances)
			files.getOrInsertComputed(list, () => new Set()).add(file);
	}
	const bySite = new Map<string, string>();
	return ({list, file, site}, source) => {
		if (isMerged(source)) return list;
		return bySite.getOrInsertComputed(site, () => {
			const others = [...(files.get(list) ?? [])].filter(other => other !== file);
			return others.length === 0 ? list : `${distinctTail(file, others)}:${list}`;
		});
	};
}

function distinctTail(file: string, others: string[]): string {
	let tail = path.basename(file);
	let directory = path.dirname(file);
	while (others.some(other => other.endsWith(`/${tail}`)) && path.basename(directory) !== '') {
		tail = `${path.basename(directory)}/${tail}`;
		directory = path.dirname(directory);
	}
	return tail;
}

export function listsOf(families: Family[]): List[] {
	const items = families.flatMap(family => family.items);
	return Array.from(
		groupBy(items, item => item.list),
		([name, members]) => ({
			name,
			file: members[0].instance.file,
			items: members,
			sources: unique(members.map(item => item.source)),
		}),
	);
}
