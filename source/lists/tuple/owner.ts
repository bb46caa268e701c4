import {splitBracketed} from '../scanner/brackets.ts';
import {compact, identifiersIn, type Span} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';

const localDeclaration =
	/\b(?:using|typedef|namespace|struct|class|enum|constexpr|const)\b[^;={]*/g;

/** A declaration that names the registrar. It is read once, however many calls it has. */
export class Owner {
	readonly file: CppFile;
	readonly declaration: Declaration;
	#parameters: string[] | undefined;
	#locals: Map<string, number> | undefined;
	#usingDirective: {text: string; start: number} | undefined;

	constructor(file: CppFile, declaration: Declaration) {
		this.file = file;
		this.declaration = declaration;
	}

	isFunction(allowsTemplates: boolean): boolean {
		const {bodyStart, kind} = this.declaration;
		return bodyStart !== undefined && (kind === 'once' || allowsTemplates);
	}

	/** The declaration of a parameter, by its name. */
	findParameter(name: string): string | undefined {
		this.#parameters ??= this.#readParameters();
		if (!/^\w+$/.test(name)) return undefined;
		return this.#parameters.find(text => /\b\w+$/.exec(text)?.[0] === name);
	}

	/** A shard sees the file's declarations, but none of the function's. */
	findLocalName(type: Span): string | undefined {
		this.#locals ??= this.#readLocals();
		const locals = this.#locals;
		if (this.#usingDirective && this.#usingDirective.start < type.start) {
			return this.#usingDirective.text;
		}
		if (locals.size === 0) return undefined;
		const names = [...identifiersIn(this.file.text(type))];
		return names.find(name => (locals.get(name) ?? Infinity) < type.start);
	}

	#readParameters(): string[] {
		const {file} = this;
		const {start, headStart, bodyStart = headStart, name} = this.declaration;
		// A qualified name is a member's, whose parameter types may be private to its class.
		const openings = file.bare.slice(headStart, bodyStart).matchAll(/(?<![\w:])(\w+)\s*\(/g);
		const opening = Array.from(openings).find(match => match[1] === name);
		if (!opening || file.directivesIn({start, end: bodyStart}).length > 0) return [];
		const open = headStart + opening.index + opening[0].length - 1;
		return splitBracketed(file.bare, open)?.items.map(item => compact(file.text(item))) ?? [];
	}

	/** Where each name is first declared. */
	#readLocals(): Map<string, number> {
		const {end, bodyStart = end} = this.declaration;
		const locals = new Map<string, number>();
		for (const match of this.file.bare.slice(bodyStart, end).matchAll(localDeclaration)) {
			const [text] = match;
			const start = bodyStart + match.index;
			if (/^using\s+namespace\b/.test(text)) this.#usingDirective ??= {text: compact(text), start};
			const name = /\b(\w+)\s*$/.exec(text)?.[1];
			if (name !== undefined && !locals.has(name)) locals.set(name, start);
		}
		return locals;
	}
}
