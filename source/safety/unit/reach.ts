import type {Declaration} from './declarations.ts';
import {declaratorsOf} from './declarators.ts';
import {hasAttribute} from './head.ts';

const identifier = /[A-Za-z_$][\w$]*/g;
// The language calls these without naming them.
const calledImplicitly = new Set(['operator', 'begin', 'end', 'get']);

/**
 * Which declarations lead to which, by names alone. Overloads and namespaces are not told apart, so
 * a path that is found may not be real, but none that is real is missed.
 */
export class NameGraph {
	readonly #code: string;
	readonly #declarations: Declaration[];
	#users: Map<string, Declaration[]> | undefined;

	constructor(code: string, declarations: Declaration[]) {
		this.#code = code;
		this.#declarations = declarations;
	}

	/** Every name that leads to one of these. Undefined if code that is compiled in any case does. */
	namesLeadingTo(declarations: Declaration[]): string[] | undefined {
		const leading = new Set(declarations);
		const names = new Set<string>();
		for (const declaration of leading) {
			if (isCompiledAnyway(declaration)) return undefined;
			for (const name of namesOf(this.#code, declaration).filter(own => !names.has(own))) {
				if (calledImplicitly.has(name)) return undefined;
				names.add(name);
				for (const user of this.#index().get(name) ?? []) leading.add(user);
			}
		}

		return [...names];
	}

	#index(): Map<string, Declaration[]> {
		if (this.#users) return this.#users;
		this.#users = new Map();
		for (const declaration of this.#declarations.filter(other => !isPrototype(other))) {
			const text = this.#code.slice(declaration.start, declaration.end);
			for (const name of new Set(text.match(identifier)))
				this.#users.getOrInsertComputed(name, () => []).push(declaration);
		}

		return this.#users;
	}
}

const isPrototype = ({head, bodyStart}: Declaration): boolean =>
	bodyStart === undefined && head.text.startsWith('extern template');

export const isInternal = ({head, isInUnnamedNamespace}: Declaration): boolean =>
	isInUnnamedNamespace || /^[^=(]*\bstatic\b/.test(head.text);

function isCompiledAnyway(declaration: Declaration): boolean {
	const {head, bodyStart} = declaration;
	if (head.template === 'instantiation') return true;
	if (head.template === 'template' || head.kind === 'class') return false;
	if (hasAttribute(head, 'used|constructor|destructor')) return true;
	if (
		isInternal(declaration) ||
		/^[^=(]*\b(?:_*inline_*|constexpr|typedef|using)\b/.test(head.text)
	)
		return false;
	return bodyStart !== undefined || head.kind === 'other';
}

/** The names by which other code can use a declaration. A member is also used through its class. */
export function namesOf(code: string, declaration: Declaration): string[] {
	const {kind, text} = declaration.head;
	const variables = declaratorsOf(code, declaration, new Set()).map(({name}) => name);
	if (text.includes('typedef'))
		return code.slice(declaration.start, declaration.end).match(/\w+(?=\s*[;,)[])/g) ?? [];
	const pattern = kind === 'class' ? className : declaredName;
	const own = pattern.exec(text)?.[1]?.match(identifier) ?? [];
	const isMemberOperator = own.length > 1 && own.at(-1) === 'operator';
	return [...(isMemberOperator ? own.slice(0, -1) : own), ...variables];
}

const className = /\b(?:enum class|struct|class|union|enum) ((?:\w+ :: )*\w+)/;
const declaredName = /\b((?:\w+ :: )*(?:~ )?(?:operator\b|(?!requires\b)\w+(?= [(=[]|$)))/;
