import path from 'node:path';
import type {Claims, Entity} from './claims.ts';
import type {Refusal} from './refusal.ts';

export type Claimant = {path: string; textDigest: string; claims: Claims};

/** The files that could change the meaning of another. Any of the rest can share a shard. */
export function findConflicts(files: Claimant[]): Map<string, Refusal> {
	const declarers = new Map<string, Claimant[]>();
	for (const file of files) {
		for (const name of [...file.claims.names.keys(), ...file.claims.specializes])
			declarers.getOrInsertComputed(name, () => []).push(file);
	}

	const refusals = findRepeatedInstantiations(files);
	for (const [name, users] of findUsers(files, declarers)) {
		const owners = declarers.get(name) ?? [];
		if (agreeOn(name, owners, users)) continue;
		for (const owner of owners) {
			const other = users.find(user => user !== owner);
			if (other) refusals.set(owner.path, describeClash(name, owner, other));
		}
	}
	return refusals;
}

/** The files in which each declared name stands as it is written. */
function findUsers(files: Claimant[], names: Map<string, unknown>): Map<string, Claimant[]> {
	const users = new Map<string, Claimant[]>();
	const found = new Map<Claims, string[]>();
	const namesIn = ({words, renames}: Claims): string[] =>
		[...words].filter(word => names.has(word) && !renames.has(word));
	for (const file of files) {
		for (const name of found.getOrInsertComputed(file.claims, () => namesIn(file.claims)))
			users.getOrInsertComputed(name, () => []).push(file);
	}
	return users;
}

/** Whether each file would see just the declarations that it or its headers have anyway. */
function agreeOn(name: string, owners: Claimant[], users: Claimant[]): boolean {
	if (owners.some(({claims}) => claims.specializes.includes(name))) return false;
	const entitiesOf = ({claims}: Claimant): Entity[] => claims.names.get(name) ?? [];
	const entities = owners.flatMap(entitiesOf);
	const definitions = entities.filter(entity => entity.isDefinition).map(one => one.signature);
	if (entities.some(entity => entity.signature === undefined)) return false;
	if (new Set(definitions).size < definitions.length) return false;

	const signaturesOf = (list: Entity[]): Set<string | undefined> =>
		new Set(list.filter(entity => !entity.isInHeaders).map(entity => entity.signature));
	const {size} = signaturesOf(entities);
	return users.every(user => signaturesOf(entitiesOf(user)).size === size);
}

function describeClash(name: string, owner: Claimant, other: Claimant): Refusal {
	const otherName = path.basename(other.path);
	if (owner.claims.specializes.includes(name))
		return {reason: `it specializes ${name}, which ${otherName} uses`, near: [name]};
	return {
		reason: `${otherName} also has the name ${name}, which cannot be replaced safely`,
		near: [name],
		fix: 'Give it a name of its own in each file.',
	};
}

/** Two objects may each hold an instantiation, but one compile may not ask for it twice. */
function findRepeatedInstantiations(files: Claimant[]): Map<string, Refusal> {
	const refusals = new Map<string, Refusal>();
	const holders = new Map<string, Claimant>();
	for (const file of files) {
		for (const {head, restsOnFile} of file.claims.instantiations) {
			const holder = holders.getOrInsertComputed(restsOnFile ? file.textDigest : head, () => file);
			if (holder === file) continue;
			const reason = `${path.basename(holder.path)} holds the same instantiation`;
			refusals.set(file.path, {reason, near: ['template']});
		}
	}
	return refusals;
}
