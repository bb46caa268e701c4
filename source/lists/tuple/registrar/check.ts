import {groupBy} from '../../../support/collections.ts';
import type {Headers} from '../../headers.ts';
import {findClose, itemsAt} from '../../scanner/brackets.ts';
import type {CppFile} from '../../scanner/cpp-file.ts';
import type {Declaration} from '../../scanner/declarations.ts';
import {blankAttributes} from '../../scanner/heads.ts';
import {inclusionsIn, type Surroundings} from '../aliases.ts';
import {type Call, withoutQualifier} from '../calls.ts';
import {
	type Frame,
	judgeBody,
	judgeCountingUp,
	judgeEmptyBody,
	judgeRecursion,
	type Objection,
} from './loops.ts';
import {bind, type Handover, type Intake, type Signature} from './signature.ts';
import {declaredName, squeeze} from './syntax.ts';

type Found = {file: CppFile; declaration: Declaration};

type Definition = Signature & {name: string; constraints: string; body: string};

const registrarCall: Handover = {templateArguments: [], arguments: ['other', 'list']};

/**
 * Shards call the registrar once for each row, where the original called it once for the list. That
 * is the same only if it treats each row alone, so every overload must have a shape that shows it.
 */
export function assertRegistersRowByRow(file: CppFile, calls: Call[], around: Surroundings): void {
	const {headers} = around;
	for (const [name, [first]] of groupBy(calls, ({registrar}) => withoutQualifier(registrar))) {
		const overloads = findOverloads(name, headers);
		// On a bare source tree the headers may be elsewhere, and nothing is built.
		if (overloads.length === 0 && !headers.flags) continue;
		const late = overloads.find(found => isDeclaredAfter(first.start, found, file, headers));
		if (late) {
			throw late.file.notUnderstood(
				late.declaration.start,
				`${name} is declared after its first call`,
			);
		}
		const objection = new Judge(headers, name).judge(name, registrarCall);
		if (objection) throw file.notUnderstood(first.start, objection);
	}
}

function findOverloads(name: string, headers: Headers): Found[] {
	return [headers.source, ...headers.mentioning(name)].flatMap(path => {
		const file = headers.tree.scan(path);
		return file
			.declarationsOf(name)
			.filter(({headStart}) => !/^\s*using\b/.test(file.bare.slice(headStart)))
			.map(declaration => ({file, declaration}));
	});
}

/** A shard calls it from a template, which would find such an overload where the call did not. */
function isDeclaredAfter(offset: number, found: Found, source: CppFile, headers: Headers): boolean {
	if (found.file === source) return found.declaration.start > offset;
	const lastInclude = source.directives.findLast(({keyword}) => keyword === 'include');
	if (!lastInclude || lastInclude.start < offset) return false;
	const earlier = inclusionsIn(source.path, headers).filter(({start}) => start < offset);
	const roots = [...headers.forced, ...earlier.map(({path}) => path)];
	return !roots.some(root => headers.reachOf(root).has(found.file.path));
}

const maximumLength = 20_000;

/** Definitions whose verdict does not depend on what else a source can see. */
const acceptedAlone = new WeakSet<Declaration>();

class Judge {
	readonly #headers: Headers;
	readonly #registrar: string;
	readonly #seen = new Set<string>();

	constructor(headers: Headers, registrar: string) {
		this.#headers = headers;
		this.#registrar = registrar;
	}

	/** Throws at the overload that is at fault. Objects only where there is none to blame. */
	judge(name: string, handover: Handover): Objection {
		const key = JSON.stringify([name, handover]);
		if (this.#seen.has(key)) return undefined;
		this.#seen.add(key);
		const overloads = findOverloads(name, this.#headers);
		const judged = overloads.filter(found => this.#judgeOverload(found, handover));
		return judged.length > 0
			? undefined
			: `no definition of ${name} was found, so it may do more than add each row`;
	}

	/** Whether it is a definition that the call can mean. */
	#judgeOverload(found: Found, handover: Handover): boolean {
		const {file, declaration} = found;
		if (handover === registrarCall && acceptedAlone.has(declaration)) return true;
		const refuse = (objection: string): Error =>
			file.notUnderstood(
				declaration.start,
				`${this.#registrar} may do more than add each row: ${objection}`,
				'Make its body one fold or loop that handles each row alone.',
			);
		if (declaration.end - declaration.start > maximumLength)
			throw refuse('it is too long to judge');
		const definition = readDefinition(found);
		if (!definition) throw refuse(`${declaration.name} is not a function`);
		const binding = bind(definition, handover);
		if (!binding) return false;
		if (declaration.bodyStart === undefined) {
			if (declaration.headStart > declaration.start) return false;
			throw refuse('this overload is defined elsewhere');
		}
		let usesHelper = false;
		const judgeHelper = (name: string, next: Handover): Objection => {
			usesHelper = true;
			return this.judge(name, next);
		};
		const frame = {name: definition.name, roles: binding.roles, judgeHelper};
		const objection =
			(handover === registrarCall ? judgeOutput(definition) : undefined) ??
			judgeDefinition(definition, binding.intake, frame);
		if (objection) throw refuse(objection);
		if (handover === registrarCall && !usesHelper) acceptedAlone.add(declaration);
		return true;
	}
}

const judgeOutput = ({parameters: [output = '']}: Definition): Objection =>
	/[&*]\w*$/.test(output) ? undefined : 'it works on its own copy of the output';

function judgeDefinition(definition: Definition, intake: Intake, frame: Frame): Objection {
	const {body, constraints, templateParameters} = definition;
	if (intake === 'none' || /sizeof\.\.\.\(\w+\)==0/.test(constraints))
		return judgeEmptyBody(body, frame);
	if (intake === 'fixed' || /sizeof\.\.\.|tuple_size/.test(constraints)) {
		return 'this overload is for some lists only';
	}
	if (intake === 'head') return judgeRecursion(body, frame);
	const [first = ''] = templateParameters;
	return first.endsWith('=0') && body.includes(`${frame.name}<`)
		? judgeCountingUp(body, declaredName(first), frame)
		: judgeBody(body, frame);
}

function readDefinition({file, declaration}: Found): Definition | undefined {
	const {start, headStart, end, bodyStart = end, name = ''} = declaration;
	const templateHead = squeeze(file.bare.slice(start, headStart));
	const head = squeeze(blankAttributes(file.bare.slice(headStart, bodyStart)));
	const opening = new RegExp(String.raw`\b${name}\(`).exec(head);
	if (!opening) return undefined;
	const open = opening.index + name.length;
	return {
		name,
		templateParameters: templateHead ? itemsAt(templateHead, templateHead.indexOf('<')) : [],
		parameters: itemsAt(head, open),
		constraints: templateHead + head.slice(0, open) + head.slice(findClose(head, open)),
		body: squeeze(file.bare.slice(bodyStart + 1, end - 1)),
	};
}
