import path from 'node:path';
import type {Instance} from '../../model/instance.ts';
import {groupBy} from '../../support/collections.ts';

import {precisionOfType} from '../precision.ts';
import type {Member, Pattern} from './member.ts';
import {isRefusal} from './refusal.ts';
import {isWord} from './tokens.ts';

export const stemOf = (file: string): string => path.basename(file, path.extname(file));

/** Files of one shape make one list, which is named for what their names begin with. */
export function listNames(members: Member[]): Map<string, string> {
	const shapes = groupBy(members, member => member.pattern.shape);
	return new Map(
		Array.from(shapes, ([shape, alike]) => {
			const prefix = commonWords(alike.map(member => stemOf(member.path)));
			return [shape, prefix || path.basename(path.dirname(alike[0].path))];
		}),
	);
}

function commonWords(names: string[]): string {
	const separator = /[^A-Za-z\d]/;
	let prefix = names[0] ?? '';
	for (const name of names) {
		while (
			prefix !== '' &&
			!(name.startsWith(prefix) && separator.test(name[prefix.length] ?? ' '))
		)
			prefix = prefix.slice(0, -1);
	}
	return prefix;
}

/** The template that a file is about, and the types that it computes in. */
export function describePattern({contents}: Pattern): Pick<Instance, 'kernel' | 'context'> {
	if (isRefusal(contents)) return {kernel: '', context: ''};
	const tokens = contents.declarations.flatMap(declaration => declaration.tokens);
	const specialized = contents.declarations.find(({isSpecialization}) => isSpecialization)?.name;
	const named = tokens.find(
		(token, index) => isWord(token) && token !== 'template' && tokens[index + 1] === '<',
	);
	return {
		kernel: specialized ?? named ?? tokens[0] ?? '',
		context: tokens.find(token => precisionOfType(token)) ?? '',
	};
}
