import type {GenericRule} from '../../model/choices.ts';
import type {Instance} from '../../model/instance.ts';
import {cached, groupBy, minBy, sum} from '../../support/collections.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {GenericChoice} from '../types.ts';
import {argumentsIn, findParameters, type Parameter} from './arguments.ts';
import type {TupleFile} from './reader.ts';

/** For each call, the row that supports every problem, or else the one that comes nearest. */
export function findGeneric(source: TupleFile, rule: GenericRule): GenericChoice[] {
	const comment = new RegExp(rule.comment, 'i');
	const isCommented = ({id}: Instance): boolean =>
		(source.origins.get(id) ?? []).some(({part, row}) =>
			remarksOn(part.tuple.file, row.span.start).some(remark => comment.test(remark)),
		);
	const widthsByKernel = new Map<string, Width[]>();
	const widthsOf = ({kernel}: Instance): Width[] =>
		cached(widthsByKernel, kernel, () => findWidths(findParameters(source, kernel), rule));

	const active = source.instances.filter(instance => instance.isActive);
	return Array.from(groupBy(active, ({site}) => site).values(), instances => {
		const commented = instances.find(isCommented);
		if (commented) return {instances, generic: commented};
		const ranked = instances
			.filter(instance => widthsOf(instance).length > 0)
			.map(instance => ({instance, excess: excessWidth(instance, widthsOf(instance))}));
		const best = minBy(ranked, ({excess}) => excess);
		return best?.excess === 0
			? {instances, generic: best.instance}
			: {instances, nearest: best?.instance};
	});
}

/** The comment at the end of a row's first line, and those on the lines just above it. */
function remarksOn({source}: CppFile, offset: number): string[] {
	const lineEnd = source.indexOf('\n', offset);
	const remarks = source
		.slice(offset, lineEnd < 0 ? undefined : lineEnd)
		.split('//')
		.slice(1, 2);
	for (let end = source.lastIndexOf('\n', offset); end > 0; ) {
		const start = source.lastIndexOf('\n', end - 1);
		const line = source.slice(start + 1, end);
		if (!/^\s*\/\//.test(line)) break;
		remarks.push(line);
		end = start;
	}
	return remarks;
}

type Width = {index: number; byDefault: string};

function findWidths(parameters: Parameter[], rule: GenericRule): Width[] {
	const wanted = new RegExp(rule.widths);
	const ignored = new RegExp(rule.ignoredWidths);
	return parameters.flatMap(({name, byDefault}, index) =>
		wanted.test(name) && !ignored.test(name) ? [{index, byDefault}] : [],
	);
}

/** A width that is not a number may be anything, so it never counts as 1. */
const unknownWidth = 1000;

function excessWidth({text}: Instance, widths: Width[]): number {
	const given = argumentsIn(text);
	const numbers = widths.flatMap(({index, byDefault}) => {
		const value = given[index] ?? byDefault;
		const isNumeric = /^(?:\d+|[\w:]+<[\d, ]+>)$/.test(value);
		return isNumeric ? Array.from(value.matchAll(/\b\d+\b/g), Number) : [unknownWidth];
	});
	return sum(numbers, width => width - 1);
}
