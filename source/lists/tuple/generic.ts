import type {GenericRule} from '../../model/choices.ts';
import type {Instance} from '../../model/instance.ts';
import {groupBy} from '../../support/collections.ts';
import {splitBracketed} from '../scanner/brackets.ts';
import type {GenericChoice, ReadContext} from '../types.ts';
import type {TupleFile} from './reader.ts';

/** For each call, the row that supports every problem, or else the one that comes nearest. */
export function findGeneric(source: TupleFile, rule: GenericRule): GenericChoice[] {
	const {tree} = source.context;
	const comment = new RegExp(rule.comment, 'i');
	const isCommented = ({file, line}: Instance): boolean => {
		const lines = tree.text(file).split('\n');
		const remarks = [lines[line - 1]?.split('//')[1]];
		for (let above = line - 2; /^\s*\/\//.test(lines[above] ?? ''); above--)
			remarks.push(lines[above]);
		return remarks.some(remark => comment.test(remark ?? ''));
	};

	const active = source.instances.filter(instance => instance.isActive);
	return Array.from(groupBy(active, instance => instance.site).values(), instances => {
		const commented = instances.find(isCommented);
		if (commented) return {instances, generic: commented};
		const parameters = new Map(
			Array.from(groupBy(instances, ({kernel}) => kernel).keys(), kernel => [
				kernel,
				parametersOf(source.file.path, kernel, source.context),
			]),
		);
		const ranked = instances
			.map(instance => ({
				instance,
				widths: vectorWidths(instance, parameters.get(instance.kernel)!, rule),
			}))
			.filter(({widths}) => widths.length > 0)
			.map(({instance, widths}) => ({
				instance,
				excess: widths.reduce((total, width) => total + width - 1, 0),
			}))
			.sort((a, b) => a.excess - b.excess);
		const [best] = ranked;
		return best?.excess === 0
			? {instances, generic: best.instance}
			: {instances, nearest: best?.instance};
	});
}

/** A width that is not a number may be anything, so it never counts as 1. */
const unknownWidth = 1000;

function vectorWidths({text}: Instance, parameters: Parameter[], rule: GenericRule): number[] {
	const [wanted, ignored] = [new RegExp(rule.widths), new RegExp(rule.ignoredWidths)];
	const items = splitBracketed(text, text.indexOf('<'))?.items ?? [];
	return parameters.flatMap(({name, byDefault}, index) => {
		if (!wanted.test(name) || ignored.test(name)) return [];
		const item = items[index];
		const value = item ? text.slice(item.start, item.end).trim() : byDefault;
		return /^(?:\d+|[\w:]+<[\d, ]+>)$/.test(value)
			? value.match(/\b\d+\b/g)!.map(Number)
			: [unknownWidth];
	});
}

type Parameter = {name: string; byDefault: string};

function parametersOf(source: string, kernel: string, {tree, flags}: ReadContext): Parameter[] {
	for (const path of tree.closure(source, flags?.includeDirectories)) {
		if (!tree.text(path).includes(kernel)) continue;
		const file = tree.scan(path);
		const template = file.declarations.find(
			({name, start, headStart}) => name === kernel && headStart > start,
		);
		const items =
			template && splitBracketed(file.bare, file.bare.indexOf('<', template.start))?.items;
		if (items)
			return items.map(({start, end}) => {
				const [, name = '', byDefault = ''] = /(\w*)\s*(?:=\s*(.*)|$)/s.exec(
					file.bare.slice(start, end).trim(),
				)!;
				return {name, byDefault};
			});
	}
	return [];
}
