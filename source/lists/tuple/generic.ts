import type {GenericRule} from '../../model/choices.ts';
import type {Instance} from '../../model/instance.ts';
import {groupBy, minBy, sum} from '../../support/collections.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {GenericChoice} from '../types.ts';
import {argumentsIn, findParameters, type Parameter} from './arguments.ts';
import type {TupleFile} from './reader.ts';

/** For each call, the row that supports every problem, or else the one that comes nearest. */
export function findGeneric(source: TupleFile, rule: GenericRule): GenericChoice[] {
	const comment = new RegExp(rule.comment, 'i');
	const byLine = new Map<string, boolean>();
	const isCommented = ({id, file, line}: Instance): boolean =>
		byLine.getOrInsertComputed(`${line} ${file}`, () => {
			const home = source.origins.get(id)?.[0]?.part.tuple.file;
			return home !== undefined && remarksOn(home, line).some(remark => comment.test(remark));
		});
	const widthsByKernel = new Map<string, Width[]>();
	const widthsOf = ({kernel}: Instance): Width[] =>
		widthsByKernel.getOrInsertComputed(kernel, () =>
			findWidths(findParameters(source, kernel), rule),
		);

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

/** The comment at the end of a line, and those on the lines just above it. */
function remarksOn(file: CppFile, line: number): string[] {
	const textOf = (number: number): string =>
		file.source.slice(file.startOfLine(number), file.startOfLine(number + 1));
	const remarks = textOf(line).split('//').slice(1, 2);
	for (let above = line - 1; above > 0 && /^\s*\/\//.test(textOf(above)); above--) {
		remarks.push(textOf(above));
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
