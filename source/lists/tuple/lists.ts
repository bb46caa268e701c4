import {unique} from '../../support/collections.ts';
import {trimSpan} from '../scanner/brackets.ts';
import type {Span} from '../scanner/code.ts';
import {type Alias, findAlias, type Surroundings} from './aliases.ts';
import {type Row, readRows} from './rows.ts';
import {isChoice, isJoin, isListType, parseTypeName, type TypeName} from './type-names.ts';

/** On the way from a list's name to its rows: an alias, or one item of a join. */
export type Step = {type: TypeName; alias: Alias} | {type: TypeName; alias?: undefined; item: Span};

/** One tuple of a list. A list that joins others has several. */
export type Part = {steps: Step[]; tuple: TypeName; rows: Row[]};

export type List = {aliases: Alias[]; parts: Part[]};

const maximumDepth = 32;
const maximumNames = 4096;

/** Follows a type name, as seen from `scopes` in the source, to the tuples that it stands for. */
export function resolveList(root: TypeName, scopes: readonly string[], around: Surroundings): List {
	const parts: Part[] = [];
	let followed = 0;
	const refuse = (reason: string): Error => root.file.notUnderstood(root.span.start, reason);

	function follow(type: TypeName, steps: Step[]): void {
		if (steps.length > maximumDepth) {
			throw refuse(`aliases nest deeper than the limit of ${maximumDepth}`);
		}
		if (++followed > maximumNames) {
			throw refuse(`the list is made of more names than the limit of ${maximumNames}`);
		}
		const enclosing = aliasesOf(steps).at(-1);
		if (isListType(type, around.listTypes)) {
			parts.push({steps, tuple: type, rows: readRows(type, enclosing)});
		} else if (isJoin(type)) {
			for (const [item, inner] of readJoined(type)) follow(inner, [...steps, {type, item}]);
		} else {
			const alias = findAlias(type, enclosing?.declaration.scopes ?? scopes, around);
			follow(alias.target, [...steps, {type, alias}]);
		}
	}

	follow(root, []);
	return {aliases: unique(parts.flatMap(({steps}) => aliasesOf(steps))), parts};
}

export const aliasesOf = (steps: Step[]): Alias[] => steps.flatMap(({alias}) => alias ?? []);

/** Only the compiler knows which rows such a list has, and so at which position each stands. */
export const hasChoice = ({parts}: List): boolean =>
	parts.some(({steps}) => steps.some(({type, alias}) => !alias && isChoice(type)));

function readJoined(join: TypeName): Array<[Span, TypeName]> {
	const {file} = join;
	const items = isChoice(join) ? join.argumentItems.slice(1) : join.argumentItems;
	const spans = items.map(item => trimSpan(file.bare, item)).filter(({start, end}) => end > start);
	const inside = new Set(spans.flatMap(span => file.directivesIn(span)));
	const between = file.directivesIn(join.span).find(directive => !inside.has(directive));
	if (between) throw file.notUnderstood(between.start, `#${between.keyword} between joined lists`);
	return spans.map(span => {
		const type = parseTypeName(file, span);
		if (!type) throw file.notUnderstood(span.start, `${join.name} joins what is not a plain list`);
		return [span, type];
	});
}
