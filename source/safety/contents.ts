import {type KernelCode, kernelCodeOf} from '../objects/device/code.ts';
import {bytesOf, type ElfSymbol, isWritable, sectionFlags} from '../objects/elf.ts';
import {type Fingerprint, fingerprintOf} from '../objects/fingerprint.ts';
import {type Initialiser, initialisersOf} from '../objects/initialisers.ts';
import {isGenerated, isToolchainName, stableName} from '../objects/names.ts';
import {type OpenOptions, openObject} from '../objects/open.ts';
import {References} from '../objects/references.ts';
import {unique} from '../support/collections.ts';

export type Export = {
	name: string;
	/** Its binding, its visibility and, for a variable, its size. */
	traits: string;
	/** An inline function or constant that is here only because other code of the object uses it. */
	isHelper: boolean;
};

/** An initialiser that other code could notice. */
export type Startup = Pick<Initialiser, 'phase' | 'priority' | 'effects' | 'guarded'> & {
	/** The text constants that it uses. */
	texts: string[];
	code: Fingerprint;
};

/** What one object gives to a library. */
export type Contents = {
	exports: Export[];
	undefined: string[];
	kernels: KernelCode[];
	initialisers: Startup[];
};

export async function readContents(object: string, options: OpenOptions): Promise<Contents> {
	const elf = await openObject(object, options);
	const references = new References(elf);
	const linked = elf.symbols.filter(symbol => symbol.binding !== 'local' && isUsers(symbol.name));
	const isUsed = usageTest(references);
	return {
		exports: linked
			.filter(({isDefined}) => isDefined)
			.map(symbol => ({
				name: symbol.name,
				traits: traitsOf(symbol),
				isHelper: mayBeInlined(symbol) && isUsed(symbol),
			})),
		undefined: linked.filter(({isDefined}) => !isDefined).map(({name}) => name),
		kernels: await kernelCodeOf(elf, options),
		initialisers: initialisersOf(references)
			.filter(({effects, guarded}) => effects.length + guarded.length > 0)
			.map(initialiser => describeStartup(references, initialiser)),
	};
}

/** Not the names that hold the file's own, which nothing outside it can spell. */
const isUsers = (name: string): boolean =>
	!isGenerated(name) && !isToolchainName(name) && stableName(name) === name;

const traitsOf = ({binding, isHidden, kind, size}: ElfSymbol): string =>
	[
		binding === 'weak' ? 'weak' : 'strong',
		isHidden ? 'hidden' : 'visible',
		kind === 'data' ? `data of ${size} bytes` : 'code',
	].join(', ');

const mayBeInlined = ({binding, section}: ElfSymbol): boolean =>
	binding === 'weak' && section !== undefined && !isWritable(section);

/** Whether other code uses the symbol, or one that the compiler always emits along with it. */
function usageTest(references: References): (symbol: ElfSymbol) => boolean {
	const used = new Set<string>();
	for (const user of references.elf.symbols.filter(({size}) => size > 0)) {
		const own = familyOf(user);
		for (const {target} of references.from(user)) {
			const family = familyOf(target);
			if (family !== own) used.add(family);
		}
	}

	// Tables of exception handlers have no symbols, and are all that uses some type descriptions.
	return symbol =>
		used.has(familyOf(symbol)) || /^_ZT[IS]|^__clang_call_terminate/.test(symbol.name);
}

/** The variants of a constructor or destructor, and the parts that gcc splits off a function. */
const familyOf = ({name}: ElfSymbol): string =>
	name.replace(/\..*/, '').replaceAll(/([CD])[0-25](?=[EIB])/g, '$1');

function describeStartup(references: References, initialiser: Initialiser): Startup {
	const {phase, priority, effects, guarded, reached} = initialiser;
	const isLocal = ({binding}: ElfSymbol): boolean => binding === 'local';
	const functions = reached.filter(symbol => isLocal(symbol) && symbol.kind === 'function');
	const texts = reached.filter(isLocal).flatMap(textIn);
	return {
		phase,
		priority,
		effects: effects.toSorted(),
		guarded,
		texts: unique(texts).sort(),
		code: fingerprintOf(references, functions),
	};
}

function textIn(symbol: ElfSymbol): string[] {
	const {section} = symbol;
	if (!section || (section.flags & (sectionFlags.write | sectionFlags.execute)) !== 0) return [];
	const text = /^([\t\n -~]+)\0/.exec(bytesOf(symbol).toString('latin1', 0, 1000))?.[1];
	return text === undefined ? [] : [text];
}
