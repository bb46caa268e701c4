import type {Flags} from '../model/compile.ts';
import {unique} from '../support/collections.ts';
import {Headers} from './headers.ts';
import {identifiersIn} from './scanner/code.ts';
import {
	type Guards,
	guardMacros,
	guardsHold,
	isDeviceOnlyMacro,
	type MacroLookup,
} from './scanner/conditions.ts';
import type {CppFile} from './scanner/cpp-file.ts';
import type {SourceTree} from './source-tree.ts';

type Context = {tree: SourceTree; flags: Flags | undefined};

/** Tells which guards hold for one source, in the host pass or in any device pass. */
export function guardEvaluator(file: string, context: Context): (guards: Guards) => boolean {
	const macros = new Macros(new Headers(file, context));
	return guards => macros.hold(guards);
}

const maximumDepth = 64;

/** What the text of a source and its headers says about their macros. */
export class Macros {
	readonly #headers: Headers;
	readonly #passes: MacroLookup[];
	readonly #verdicts = new Map<Guards, boolean>();
	readonly #passDependent = new Map<string, boolean>();

	constructor(headers: Headers) {
		this.#headers = headers;
		this.#passes = passesOf(headers.flags).map(builtIn => this.#lookupIn(builtIn));
	}

	hold(guards: Guards): boolean {
		if (guards.length === 0) return true;
		return this.#verdicts.getOrInsertComputed(guards, () =>
			this.#passes.some(lookup => guardsHold(guards, lookup)),
		);
	}

	/** Whether the host and device passes may see different values of a macro. */
	dependsOnPass(name: string, depth = 0): boolean {
		if (isDeviceOnlyMacro(name)) return true;
		if (this.#headers.flags?.definitions.has(name) || depth > maximumDepth) return false;
		return this.#passDependent.getOrInsertComputed(name, () => {
			this.#passDependent.set(name, false);
			return this.#headers
				.definitionsOf(name)
				.flatMap(({file, directive, body}) => [
					...guardMacros(guardsIn(file, directive.start)),
					...identifiersIn(body),
				])
				.some(other => this.dependsOnPass(other, depth + 1));
		});
	}

	/** Every name in `code`, and every name in the macros that those may expand to. */
	namesBehind(code: string): Set<string> {
		const names = identifiersIn(code);
		for (const name of names) {
			for (const {body} of this.#headers.definitionsOf(name)) {
				for (const inner of identifiersIn(body)) names.add(inner);
			}
		}
		return names;
	}

	isDefinedInText(name: string): boolean {
		return this.#headers.definitionsOf(name).length > 0;
	}

	/** Without flags, a macro that no header defines counts as set. */
	#lookupIn(builtIn: ReadonlyMap<string, string>): MacroLookup {
		const {flags} = this.#headers;
		const values = new Map<string, string | undefined>();
		let depth = 0;
		const findInText = (name: string): string | undefined => {
			// While its own guards are judged, as in `#ifndef X`, a macro is not yet defined.
			values.set(name, undefined);
			const definitions = depth < maximumDepth ? this.#headers.definitionsOf(name) : [];
			depth++;
			const active = definitions.findLast(({file, directive}) =>
				guardsHold(guardsIn(file, directive.start), lookup),
			);
			depth--;
			return flags ? active?.body : ((active ?? definitions[0])?.body ?? '1');
		};
		const lookup: MacroLookup = name =>
			values.getOrInsertComputed(
				name,
				() => builtIn.get(name) ?? flags?.definitions.get(name) ?? findInText(name),
			);
		return lookup;
	}
}

/** The macros that the compiler itself sets: none for the host, then those of each device pass. */
function passesOf(flags: Flags | undefined): Array<Map<string, string>> {
	const devices = unique(flags?.architectures ?? []).map(architecture => {
		if (flags?.language === 'cuda') {
			return new Map([['__CUDA_ARCH__', `${/\d+/.exec(architecture)?.[0] ?? ''}0`]]);
		}
		const processor = architecture.replace(/:.*/, '').replaceAll('-', '_');
		const family = processor.replace(/^gfx(\d+)\w\w$/, 'GFX$1');
		const names = [processor, family, 'HIP_DEVICE_COMPILE', 'AMDGCN', 'AMDGPU'];
		return new Map(names.map(name => [`__${name}__`, '1']));
	});
	return [new Map(), ...devices];
}

/** The guards around a place, without the file's include guard. */
export function guardsIn(file: CppFile, offset: number): Guards {
	const guards = file.guardsAt(offset);
	const [first, second] = file.directives;
	const tested = first && /^#if(?:ndef | ?! ?defined ?\(?)(\w+)/.exec(first.guards[0]?.[0] ?? '');
	const isIncludeGuard =
		second?.keyword === 'define' && /^\w*/.exec(second.rest)?.[0] === tested?.[1];
	return isIncludeGuard && guards[0] === first?.guards[0] ? guards.slice(1) : guards;
}
