import path from 'node:path';
import {groupBy, type NonEmpty} from '../../support/collections.ts';
import {isInside} from '../../support/files.ts';
import type {Leftover} from '../types.ts';
import {type Member, memberReader} from './member.ts';
import {isRefusal} from './refusal.ts';

/** Files of one target that have the same flags and the same prologue. */
export type Family = {
	members: NonEmpty<Member>;
	/** The file that declares the members' functions in order to call them all. */
	index?: Member;
};

/** Fewer alike files than this are taken for ordinary sources. */
const minimumAlike = 4;
const maximumMemberLength = 32 * 2 ** 10;
const maximumIndexLength = 2 ** 20;

export function findFamilies(files: Leftover[]): Family[] {
	const read = memberReader();
	const flagNumbers = new Map<string, number>();
	const swapOf = ({target, path: file, context}: Leftover): string => {
		const flags = flagNumbers.getOrInsertComputed(context.flags.text, () => flagNumbers.size);
		return `${target} ${flags} ${path.extname(file)}`;
	};

	const small = files.filter(file => mayBeInstance(file));
	const related = keepAlike(small, file =>
		textOf(file)
			.match(/#\s*include.*/g)
			?.join(),
	);
	const alike = keepAlike(
		related.flatMap(file => read(file) ?? []).filter(member => !isWrittenList(member)),
		member => member.pattern.shape,
	);
	const groups = [...groupBy(alike, one => `${swapOf(one)} ${one.pattern.prologue}`).values()];

	const joined = new Set(groups.filter(group => group.length > 1).flatMap(pathsOf));
	const loners = groupBy(
		files.filter(file => !joined.has(file.path)),
		swapOf,
	);
	const indexes = new Set<string>();
	const families = groups.map((members): Family => {
		const free = loners.get(swapOf(members[0]))?.filter(file => !indexes.has(file.path));
		const index = findIndex(members[0], free ?? [], read);
		if (index) indexes.add(index.path);
		return {members, index};
	});
	return families.filter(({members, index}) => {
		if (members.length > 1 || index) return true;
		return members[0].isSwapped && !indexes.has(members[0].path);
	});
}

const textOf = ({path: file, context}: Leftover): string => context.tree.text(file);

const pathsOf = (members: Member[]): string[] => members.map(member => member.path);

/** A file that calls a registrar holds a list, even if that list was not understood. */
function mayBeInstance(file: Leftover): boolean {
	const text = textOf(file);
	if (text.length > maximumMemberLength) return false;
	return !file.context.registrars.some(registrar => text.includes(registrar));
}

/** A source of the checkout that calls one template again and again holds many instances. */
function isWrittenList({path: file, context, pattern: {contents}}: Member): boolean {
	if (isInside(context.flags.directory, file) || isRefusal(contents)) return false;
	const calls = contents.declarations.flatMap(({tokens}) =>
		Array.from(tokens.join(' ').matchAll(configuredCall), ([, name]) => name),
	);
	return new Set(calls).size < calls.length;
}

/** A statement that begins with a template and at least four arguments. */
const configuredCall = /[;{] (?:\w+ :: )*(\w+) <(?=(?:[^;,(]*,){3})/g;

/** A file that is merged already stays, however many of its kind are left or selected. */
function keepAlike<File extends Leftover>(
	files: File[],
	kindOf: (file: File) => string | undefined,
): File[] {
	const kinds = groupBy(files, kindOf);
	kinds.delete(undefined);
	const isEstablished = (kind: File[]): boolean =>
		kind.length >= minimumAlike || kind.some(file => file.isSwapped);
	const kept = new Set([...kinds.values()].filter(isEstablished).flat());
	return files.filter(file => kept.has(file));
}

function findIndex(
	member: Member,
	candidates: Leftover[],
	read: (file: Leftover) => Member | undefined,
): Member | undefined {
	const {contents, frame} = member.pattern;
	if (isRefusal(contents)) return undefined;
	const entry = contents.declarations.findLast(
		({kind, name, isDefinition}) => kind === 'function' && isDefinition && contents.names.has(name),
	);
	const usingsComeLast = contents.declarations.every(
		({kind, section}) => kind !== 'using' || section === frame.length,
	);
	if (!entry || !usingsComeLast) return undefined;

	return candidates
		.filter(file => textOf(file).length <= maximumIndexLength && textOf(file).includes(entry.name))
		.flatMap(file => read(file) ?? [])
		.find(candidate => isIndex(candidate, frame, entry.name));
}

/** Its frame must begin the family's, so that it can come before the headers that it lacks. */
function isIndex({pattern}: Member, familyFrame: string[], entry: string): boolean {
	const {contents, frame} = pattern;
	if (isRefusal(contents) || contents.usings.length > 0) return false;
	if (frame.length === 0 || contents.names.has('main')) return false;
	const declaresEntry = contents.names.get(entry)?.every(({isDefinition}) => !isDefinition);
	return declaresEntry === true && frame.every((directive, at) => directive === familyFrame[at]);
}
