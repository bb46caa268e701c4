import {compact, identifiersIn} from '../scanner/code.ts';
import {isTypeHead} from './declarations.ts';
import {type Piece, Refusal} from './layout.ts';
import {hasAttribute, isInline, type Shape} from './shapes.ts';
import {isLocal, type Surroundings} from './surroundings.ts';

/** A shape, with the fragments in which it starts and ends. */
export type Placed = Shape & {first: number; last: number};

type Role = Pick<Piece, 'role' | 'inOtherShards' | 'inStandIn'>;

const shared: Role = {role: 'shared', inOtherShards: '', inStandIn: ''};
const once = (inOtherShards = ''): Role => ({role: 'once', inOtherShards, inStandIn: ''});

export function roleOf(shape: Placed, surroundings: Surroundings): Role {
	if (/^(?:export\s+)?module\b[\s\w.:]*;/.test(shape.bare)) {
		throw new Refusal(shape.first, 'it is a unit of a C++ module');
	}
	if (shape.kind === 'instantiation') return roleOfInstantiation(shape, surroundings);
	if (shape.kind === 'function') return roleOfFunction(shape, surroundings);
	if (shape.kind === 'variable') return roleOfVariable(shape, surroundings);
	return shape.kind === 'assembly' ? once() : shared;
}

/** An `extern template` keeps the stand-in's functions from doing a shard's work again. */
function roleOfInstantiation(shape: Placed, surroundings: Surroundings): Role {
	if (shape.isInUnnamedNamespace) return shared;
	const {isForDevices, hidesInlines, localNames} = surroundings;
	const isClass = /^\s*template\s+(?:class|struct|union)\b/.test(shape.outlined);
	const isKernel = hasAttribute(shape, 'global');
	const isInternal = namesAny(shape.bare, localNames);
	// Device code is not linked, so each file must instantiate what it calls.
	const mayRunOnDevice = isForDevices && (isClass || isKernel || hasAttribute(shape, 'device'));
	const canBeExternal = !isInternal && !mayRunOnDevice;
	// The linker hides a symbol that any file has instantiated implicitly, and so as hidden.
	const isExported = hasAttribute(shape, 'visibility') && !isInternal && !isKernel;
	const external = `extern ${oneLine(shape.text)}`;
	return {
		role: 'instance',
		inOtherShards: isExported || (hidesInlines && canBeExternal) ? external : '',
		inStandIn: isExported || canBeExternal ? external : '',
	};
}

function roleOfFunction(shape: Placed, surroundings: Surroundings): Role {
	if (isInline(shape)) return shared;
	const isUsed = isUsedInShards(shape, surroundings);
	if (isLocal(shape, surroundings.localNames)) {
		const runsByItself = hasAttribute(shape, 'constructor') || hasAttribute(shape, 'destructor');
		return runsByItself && !isUsed ? once() : shared;
	}
	if (shape.isSpecialisation && namesAny(shape.head, surroundings.localNames)) return shared;
	if (hasAttribute(shape, 'device')) return once(asInline(shape));

	const isDeduced =
		/\bauto\b/.test(shape.outlined.slice(0, shape.head.length)) && !shape.head.includes('->');
	if (isDeduced && (isUsed || shape.isSpecialisation)) {
		const reason = `${shape.name} must be defined once, but its return type is deduced`;
		throw new Refusal(shape.first, reason, 'Write out the return type, or make it inline.');
	}
	const declaration = `${oneLine(shape.head)};`;
	if (shape.isSpecialisation) {
		return {role: 'instance', inOtherShards: declaration, inStandIn: declaration};
	}
	return once(shape.owner === undefined ? declaration : '');
}

/** A kernel can call only a function that is defined in its own file. */
function asInline(shape: Placed): string {
	if (/\bstatic\b/.test(shape.bare)) {
		const reason = `the device function ${shape.name} has a static variable`;
		throw new Refusal(shape.first, reason, 'Move the function to a file of its own.');
	}
	const heads = /^(?:template\s*<\s*>\s*|extern\s*"[^"]*"\s*|\[\[[^\]]*\]\]\s*)*/;
	return oneLine(shape.text.replace(heads, '$&inline '));
}

function roleOfVariable(shape: Placed, surroundings: Surroundings): Role {
	// Before C++17, `constexpr int Limits::most;` is the member's one definition.
	const isBareMember = shape.owner !== undefined && !/[={(]/.test(shape.outlined);
	if (isInline(shape) && !isBareMember) return shared;
	if (definesSeveralNames(shape)) return roleOfSeveralNames(shape, surroundings);
	if (shape.isSpecialisation) return once(declareSpecialisedVariable(shape));
	if (shape.owner !== undefined || !isUsedInShards(shape, surroundings)) return once();

	const isInternal =
		isLocal(shape, surroundings.localNames) ||
		(isConstant(shape) && !shape.specifiers.has('extern'));
	if (!isInternal) return once(declareVariable(shape));
	// Whether copies of a constant are harmless is for the objects to show.
	if (shape.specifiers.has('const')) return shared;
	const reason = `each shard would have its own copy of the variable ${shape.name}`;
	throw new Refusal(shape.first, reason, 'Give it external linkage.');
}

/** A pointer or a reference to a constant is none itself. */
function isConstant({outlined, head}: Placed): boolean {
	const type = outlined.slice(0, head.length);
	return !type.includes('(') && /\bconst\b/.test(type.split(/[*&]/).at(-1) ?? '');
}

/** As `int a, b;` does, or `struct Start { ... } start;`. */
function definesSeveralNames({outlined}: Placed): boolean {
	const brace = outlined.indexOf('{');
	const hasType = brace >= 0 && isTypeHead(outlined.slice(0, brace));
	return outlined.includes(',') || (hasType && /\}\s*[^\s;]/.test(outlined));
}

function roleOfSeveralNames(shape: Placed, surroundings: Surroundings): Role {
	const names = shape.outlined.match(/\b\w+\b(?=\s*(?:[=,;{[(]|:(?!:)))/g) ?? [];
	const isUsed = names.some(name => isUsedInShards({...shape, name}, surroundings));
	if (!isUsed && !shape.specifiers.has('enum')) return once();
	const reason = 'several variables, or a variable and its type, are defined at once';
	throw new Refusal(shape.first, reason, 'Define them one by one.');
}

/** Without its initialiser, a static member is only declared. A variable template is not. */
function declareSpecialisedVariable({owner, head, name, first}: Placed): string {
	if (owner !== undefined && !head.endsWith('>')) return `${oneLine(head)};`;
	throw new Refusal(first, `a specialisation of ${name} must be defined once`, 'Make it inline.');
}

function declareVariable(shape: Placed): string {
	const {specifiers, name, head, first} = shape;
	const isOnDevice = ['device', 'constant', 'managed'].some(word => hasAttribute(shape, word));
	if (specifiers.has('auto') || isOnDevice) {
		const reason = `the variable ${name} cannot be declared apart from its definition`;
		throw new Refusal(first, reason, 'Move it and the code that uses it to a file of their own.');
	}
	return `${specifiers.has('extern') ? '' : 'extern '}${oneLine(head)};`;
}

const namesAny = (text: string, names: Set<string>): boolean =>
	[...identifiersIn(text)].some(name => names.has(name));

const isUsedInShards = ({name, first}: Placed, surroundings: Surroundings): boolean =>
	first < surroundings.lastInclude || surroundings.namesInShards.has(name);

/** A pragma needs a line of its own. */
export const oneLine = (text: string): string =>
	/^[ \t]*#/m.test(text) ? `\n${text}\n` : compact(text);
