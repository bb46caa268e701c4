import {itemsAt} from '../../scanner/brackets.ts';
import {identifiersIn} from '../../scanner/code.ts';
import type {Role} from './roles.ts';
import {declaredName} from './syntax.ts';

/** What each argument of a call hands over. `other` has nothing to do with the rows. */
export type Handed = 'list' | 'rows' | 'sequence' | 'other';

export type Handover = {templateArguments: Handed[]; arguments: Handed[]};

export type Signature = {templateParameters: string[]; parameters: string[]};

/** How a function takes the rows: all alike, the first apart, none, or a fixed few. */
export type Intake = 'all' | 'head' | 'none' | 'fixed';

export type Binding = {intake: Intake; roles: Map<string, Role>};

const isPack = (parameter: string): boolean => /\.\.\.\w*$/.test(parameter);

const takesAllIndices = /(?:index_sequence<|integer_sequence<[\w ]+,)\w+\.\.\.>/;

const isType = (parameter: string): boolean => /^(?:class|typename|template)\b/.test(parameter);

/** Undefined where the call cannot mean this overload. */
export function bind(signature: Signature, handover: Handover): Binding | undefined {
	const {templateParameters, parameters} = signature;
	const roles = packRoles(signature);
	const intakes: Intake[] = [];
	for (const [index, handed] of handover.templateArguments.entries()) {
		if (handed === 'rows') intakes.push(intakeOf(templateParameters.slice(index)));
		if (handed !== 'list') continue;
		roles.set(declaredName(templateParameters[index] ?? ''), 'list');
		intakes.push('all');
	}

	const packIndex = handover.arguments.indexOf('rows');
	const extra = packIndex < 0 ? parameters.slice(handover.arguments.length) : [];
	if (extra.some(parameter => !parameter.includes('=') && !isPack(parameter))) return undefined;
	// It starts afresh at each call, and so may count the rows.
	for (const parameter of extra) roles.set(declaredName(parameter), 'derived');
	for (const [index, handed] of handover.arguments.entries()) {
		if (handed === 'rows') {
			intakes.push(intakeOf(parameters.slice(index)));
			break;
		}
		const parameter = parameters[index];
		if (parameter === undefined)
			return parameters.some(isPack) ? {intake: 'fixed', roles} : undefined;
		const name = declaredName(parameter);
		if (handed === 'list') intakes.push(bindList(parameter, templateParameters, roles));
		else if (handed === 'sequence') roles.set(name, 'sequence');
		else if (/\*\w*$/.test(parameter)) roles.set(name, 'pointer');
		if (handed === 'sequence' && !takesAllIndices.test(parameter)) intakes.push('fixed');
	}
	return {intake: intakes.find(intake => intake !== 'all') ?? 'all', roles};
}

export function packRoles({templateParameters, parameters}: Signature): Map<string, Role> {
	const roles = new Map<string, Role>();
	for (const parameter of templateParameters.filter(isPack)) {
		roles.set(declaredName(parameter), isType(parameter) ? 'rows' : 'index');
	}
	for (const parameter of parameters.filter(isPack)) roles.set(declaredName(parameter), 'rows');
	return roles;
}

function intakeOf(slots: string[]): Intake {
	const [first, second] = slots.filter(slot => !slot.includes('='));
	if (first === undefined) return 'none';
	if (isPack(first)) return 'all';
	return second !== undefined && isPack(second) ? 'head' : 'fixed';
}

function bindList(
	parameter: string,
	templateParameters: string[],
	roles: Map<string, Role>,
): Intake {
	const names = new Set(templateParameters.map(declaredName));
	const name = declaredName(parameter);
	if (!names.has(name)) roles.set(name, 'list');
	const mentioned = [...identifiersIn(parameter)].filter(word => names.has(word));
	if (parameter.includes('<')) {
		const items = itemsAt(parameter, parameter.indexOf('<'));
		const isOpen = items.every(item => names.has(item.replace(/\.\.\.$/, '')));
		return isOpen ? intakeOf(items) : 'fixed';
	}
	for (const word of mentioned) roles.set(word, 'list');
	return mentioned.length > 0 || /\bauto\b/.test(parameter) ? 'all' : 'fixed';
}
