import {itemsAt} from '../../scanner/brackets.ts';
import {
	findDependence,
	isAllRows,
	isCount,
	isSequence,
	isWholeList,
	isWholeListType,
	mentionsWhole,
	type Role,
	type Roles,
} from './roles.ts';
import {type Handed, type Handover, packRoles} from './signature.ts';
import {
	declaredName,
	type Invocation,
	inside,
	parseInvocation,
	parseLambda,
	parseStaticIf,
	splitStatements,
} from './syntax.ts';

/** Why a body may treat a row differently alone than among others. Undefined where it cannot. */
export type Objection = string | undefined;

export type Frame = {
	name: string;
	roles: Roles;
	/** Judges every overload of a function that the rows are handed on to. */
	judgeHelper: (name: string, handover: Handover) => Objection;
};

const noLoop = 'its body is not one loop over the rows';

/** A body that takes all rows may hold one loop, and otherwise nothing that has an effect. */
export function judgeBody(body: string, outer: Frame): Objection {
	const {statements, frame} = findEffects(body, outer);
	const [loop, second] = statements;
	if (second !== undefined) return 'it has state, or statements that run once for each call';
	return loop === undefined ? noLoop : judgeLoop(loop, frame);
}

export const judgeEmptyBody = (body: string, frame: Frame): Objection =>
	findEffects(body, frame).statements.length > 0 ? 'it acts at the end of each list' : undefined;

/** It handles the first row, and then calls itself with the rest. */
export function judgeRecursion(body: string, outer: Frame): Objection {
	const {statements, frame} = findEffects(body, outer);
	const last = statements.pop() ?? '';
	const guarded = parseStaticIf(last);
	const count = guarded?.condition.replace(/(?:>0|!=0|>=1)$/, '');
	const isGuardSound = count === undefined || isCount(count, frame.roles);
	const call = parseInvocation(guarded ? guarded.block.replace(/;$/, '') : last);
	if (!isGuardSound || call?.name !== frame.name) return noLoop;
	return judgeInline(statements, frame.roles) ?? judgeHandover(call, frame);
}

/** `if constexpr (I < count) { ...; self<I + 1>(...); }`, where `I` starts at 0. */
export function judgeCountingUp(body: string, index: string, outer: Frame): Objection {
	const {statements, frame} = findEffects(body, outer);
	const guarded = statements.length === 1 ? parseStaticIf(statements.join()) : undefined;
	const count = guarded?.condition.replace(new RegExp(`^${index}(?:<|!=)`), '');
	if (!guarded || !count || count === guarded.condition || !isCount(count, frame.roles))
		return noLoop;
	const inner = splitStatements(guarded.block);
	const call = parseInvocation(inner.pop() ?? '');
	const isNext =
		call?.name === frame.name &&
		call.templateArguments[0] === `${index}+1` &&
		call.arguments.every(argument => /^\w+$/.test(argument));
	return isNext ? judgeInline(inner, withRoles(frame.roles, [[index, 'index']])) : noLoop;
}

function judgeInline(statements: string[], roles: Roles): Objection {
	const code = statements.join(';');
	return /\breturn\b/.test(code) ? 'it may stop before the last row' : findDependence(code, roles);
}

const withRoles = (roles: Roles, more: Iterable<[string, Role]>): Roles =>
	new Map([...roles, ...more]);

const harmless = [
	/^\(void\)\w+$|^static_cast<void>\(\w+\)$/,
	/^static_assert\(.*\)$/,
	/^using (?:namespace )?[\w:]+$/,
	/^\w+(?:\.|->)reserve\(.*\)$/,
];

/** The statements that do something. The names that the others declare get their roles. */
function findEffects(body: string, outer: Frame): {statements: string[]; frame: Frame} {
	const roles = new Map(outer.roles);
	const statements = splitStatements(body).filter(statement => {
		const [, name, value] =
			/^(?:using|(?:static )?constexpr[\w :]*) (\w+)=(.*)$/.exec(statement) ?? [];
		if (name !== undefined && value !== undefined) {
			const role = roleOf(value, roles);
			if (role) roles.set(name, role);
			return false;
		}
		const lambda = parseLambda(statement.replace(/^(?:const )?auto \w+=/, ''));
		const isRowHandler = lambda?.rest === '' && !findDependence(lambda.body, roles);
		return !isRowHandler && !harmless.some(pattern => pattern.test(statement));
	});
	return {statements, frame: {...outer, roles}};
}

function roleOf(value: string, roles: Roles): Role | undefined {
	if (isCount(value, roles)) return 'count';
	if (isWholeListType(value, roles)) return 'list';
	if (isSequence(value, roles)) return 'sequence';
	return mentionsWhole(value, roles) ? 'derived' : undefined;
}

function judgeLoop(statement: string, frame: Frame): Objection {
	const code = statement.replace(/^\(void\)|^static_cast<void>(?=\()|^\[\[maybe_unused\]\]/, '');
	const pattern = findExpandedPattern(code);
	if (pattern !== undefined) return findDependence(pattern, frame.roles);

	const lambda = parseLambda(code);
	if (lambda) {
		const isGivenIndices = isSequence(inside(lambda.rest, '(') ?? '', frame.roles);
		const roles = withRoles(frame.roles, packRoles(lambda));
		const takesAll = lambda.templateParameters.length === 1 && roles.size > frame.roles.size;
		return isGivenIndices && takesAll ? judgeBody(lambda.body, {...frame, roles}) : noLoop;
	}
	const call = parseInvocation(code);
	if (call?.name === 'static_for') return judgeStaticFor(call, frame);
	if (call?.name === 'apply' && call.arguments[0]?.startsWith('[')) return judgeApply(call, frame);
	return call ? judgeHandover(call, frame) : noLoop;
}

/** What a comma fold, a braced list or an append at the end repeats for each row. */
function findExpandedPattern(code: string): string | undefined {
	const fold = inside(code, '(');
	if (fold?.endsWith(',...')) return fold.slice(0, -',...'.length);
	if (fold?.startsWith('...,')) return fold.slice('...,'.length);
	if (fold !== undefined) return findExpandedPattern(fold);

	const appended = /^(\w+)\.insert\(\1\.c?end\(\),(\{.*\})\)$/.exec(code)?.[2];
	const braced = appended ?? /^[\w :<>]+(?:\[\])?=?(\{.*\})$/.exec(code)?.[1];
	if (braced === undefined || inside(braced, '{') === undefined) return undefined;
	const items = itemsAt(braced, 0).filter(item => appended !== undefined || !/^\d+$/.test(item));
	const [pattern, other] = items;
	return other === undefined && pattern?.endsWith('...') ? pattern.slice(0, -3) : undefined;
}

function judgeStaticFor(call: Invocation, {roles}: Frame): Objection {
	const bounds = call.templateArguments.map(bound => (isCount(bound, roles) ? 'count' : bound));
	const lambda = parseLambda(call.arguments.join());
	if (!/^(?:count|0,count(?:,1)?)$/.test(bounds.join()) || lambda?.rest !== '') return noLoop;
	const indices = [...lambda.parameters, ...lambda.templateParameters].map(declaredName);
	return findDependence(
		lambda.body,
		withRoles(
			roles,
			indices.map(name => [name, 'index']),
		),
	);
}

function judgeApply(call: Invocation, frame: Frame): Objection {
	const [callback = '', list = ''] = call.arguments;
	const lambda = parseLambda(callback);
	if (!lambda || !isWholeList(list, frame.roles)) return noLoop;
	const [rows = '', other] = lambda.parameters;
	if (other !== undefined || !rows.includes('...')) return noLoop;
	return judgeBody(lambda.body, {...frame, roles: withRoles(frame.roles, packRoles(lambda))});
}

function judgeHandover(call: Invocation, {roles, judgeHelper}: Frame): Objection {
	const objections: string[] = [];
	const classify = (argument: string): Handed => {
		if (isAllRows(argument, roles)) return 'rows';
		if (isWholeList(argument, roles)) return 'list';
		if (isSequence(argument, roles)) return 'sequence';
		const body = parseLambda(argument)?.body;
		// Any other value would be worked out once for each call.
		const isPlain = /^[\w:]+$|^forward<\w+>\(\w+\)$/.test(argument) && !/^\d/.test(argument);
		const objection =
			body !== undefined || isPlain ? findDependence(body ?? argument, roles) : noLoop;
		if (objection) objections.push(objection);
		return 'other';
	};
	const handover = {
		templateArguments: call.templateArguments.map(classify),
		arguments: call.arguments.map(classify),
	};
	const handed = [...handover.templateArguments, ...handover.arguments];
	if (handed.every(role => role === 'other')) return noLoop;
	return objections[0] ?? judgeHelper(call.name, handover);
}
