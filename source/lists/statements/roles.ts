import {compact, identifiersIn} from '../scanner/code.ts';
import {type Piece, Refusal} from './layout.ts';
import {hasAttribute, type Shape} from './shapes.ts';

/** A shape, with the fragments in which it starts and ends. */
export type Placed = Shape & {first: number; last: number};

export type Surroundings = {
	isForDevices: boolean;
	/** Inline functions are hidden, except where they are explicitly instantiated. */
	hidesInlines: boolean;
	/** A header that is included after a variable may use it. */
	lastInclude: number;
	/** Of what this file alone can see, or has declared inline. */
	localNames: Set<string>;
	/** The names that code outside the stand-in mentions. */
	namesInShards: Set<string>;
};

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
	const isLocal = [...identifiersIn(shape.bare)].some(name => localNames.has(name));
	// Device code is not linked, so each file must instantiate what it calls.
	const mayRunOnDevice = isForDevices && (isClass || isKernel || hasAttribute(shape, 'device'));
	const canBeExternal = !isLocal && !mayRunOnDevice;
	// The linker hides a symbol that any file has instantiated implicitly, and so as hidden.
	const isExported = hasAttribute(shape, 'visibility') && !isLocal && !isKernel;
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
	if (isLocal(shape, surroundings)) {
		const runsByItself = hasAttribute(shape, 'constructor') || hasAttribute(shape, 'destructor');
		return runsByItself && !isUsed ? once() : shared;
	}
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
	return once(shape.owner === undefined && !isDeduced ? declaration : '');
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
	const {name, owner, specifiers, outlined} = shape;
	const refuse = (reason: string, fix: string): Refusal => new Refusal(shape.first, reason, fix);
	// Before C++17, `constexpr int Limits::most;` is the member's one definition.
	const isBareMember = owner !== undefined && !/[={(]/.test(outlined);
	if (isInline(shape) && !isBareMember) return shared;
	if (specifiers.has('struct') || specifiers.has('class') || specifiers.has('enum')) {
		if (/\}\s*[^\s;]/.test(outlined)) {
			throw refuse('a variable is defined together with its type', 'Define the two apart.');
		}
	}
	if (outlined.includes(',')) {
		throw refuse('several variables are defined in one statement', 'Define them one by one.');
	}
	if (shape.isSpecialisation) {
		if (owner !== undefined && !shape.head.endsWith('>')) return once(`${oneLine(shape.head)};`);
		throw refuse(`a specialisation of ${name} must be defined once`, 'Make it inline.');
	}
	if (owner !== undefined) return once();

	const isConstant = /\bconst\b[^*]*$/.test(outlined.slice(0, shape.head.length).slice(-400));
	const isInternal = isLocal(shape, surroundings) || (isConstant && !specifiers.has('extern'));
	if (!isUsedInShards(shape, surroundings)) return once();
	if (isInternal && isConstant) return shared;
	if (isInternal) {
		const reason = `each shard would have its own copy of the variable ${name}`;
		throw refuse(
			reason,
			'Give it external linkage, or move it into the one function that uses it.',
		);
	}
	if (specifiers.has('auto') || ['device', 'constant'].some(word => hasAttribute(shape, word))) {
		const reason = `the variable ${name} cannot be declared apart from its definition`;
		throw refuse(reason, 'Move it and the code that uses it to a file of their own.');
	}
	return once(`${specifiers.has('extern') ? '' : 'extern '}${oneLine(shape.head)};`);
}

export const isInline = ({specifiers}: Shape): boolean =>
	['inline', '__inline', '__inline__', '__forceinline__', 'constexpr', 'consteval'].some(word =>
		specifiers.has(word),
	);

function isLocal(shape: Shape, {localNames}: Surroundings): boolean {
	if (shape.isInUnnamedNamespace || shape.specifiers.has('static')) return true;
	return localNames.has(shape.owner ?? shape.name);
}

const isUsedInShards = ({name, first}: Placed, surroundings: Surroundings): boolean =>
	first < surroundings.lastInclude || surroundings.namesInShards.has(name);

/** A pragma needs a line of its own. */
export const oneLine = (text: string): string =>
	/^[ \t]*#/m.test(text) ? `\n${text}\n` : compact(text);
