import {imagesOf} from '../objects/device/images.ts';
import {type Elf, type ElfSymbol, isWritable, machines, sectionFlags} from '../objects/elf.ts';
import {type Fingerprint, fingerprintOf} from '../objects/fingerprint.ts';
import {type Initialiser, initialisersOf} from '../objects/initialisers.ts';
import {isGenerated, isToolchainName, stableName} from '../objects/names.ts';
import {type OpenOptions, openObject} from '../objects/open.ts';
import {References} from '../objects/references.ts';
import {unique} from '../support/collections.ts';
import type {CheckedObject} from './types.ts';

export type WeakDefinition = Fingerprint & {
	/** So small, and with so little to inline, that the optimiser treats it alike in every file. */
	isSimple: boolean;
	/** The file-local variables that it names itself. */
	state: string[];
};

/** What the check needs of one object, so that its bytes can be let go. All names are mangled. */
export type ObjectFacts = CheckedObject & {
	strong: string[];
	weak: Map<string, WeakDefinition>;
	local: Set<string>;
	undefined: string[];
	/** The writable variables that only this object can see, and that its code uses. */
	state: string[];
	deviceState: string[];
	initialisers: Array<Pick<Initialiser, 'phase' | 'effects' | 'guarded'>>;
};

export async function readObjectFacts(
	checked: CheckedObject,
	options: Omit<OpenOptions, 'flags'>,
): Promise<ObjectFacts> {
	const elf = await openObject(checked.object, {...options, flags: checked.command.flags});
	const references = new References(elf);
	const isWhole = checked.role === 'whole';
	const initialisers = isWhole ? [] : initialisersOf(references);
	const symbols = elf.symbols.filter(({name}) => name !== '' && !isToolchainName(name));
	const defined = (binding: ElfSymbol['binding']): ElfSymbol[] =>
		symbols.filter(symbol => symbol.section && symbol.binding === binding);
	return {
		...checked,
		strong: namesOf(defined('global').filter(symbol => !isInGroup(symbol))),
		weak: new Map(defined('weak').map(symbol => [symbol.name, describeWeak(references, symbol)])),
		local: new Set(namesOf(defined('local'))),
		undefined: namesOf(symbols.filter(({isDefined, binding}) => !isDefined && binding !== 'weak')),
		state: isWhole ? [] : usedState(references, initialisers),
		deviceState: isWhole ? [] : deviceState(elf),
		initialisers: initialisers.map(({phase, effects, guarded}) => ({phase, effects, guarded})),
	};
}

const largestSimpleFunction = 64;

function describeWeak(references: References, symbol: ElfSymbol): WeakDefinition {
	const targets = references.from(symbol).map(({target}) => target);
	const isSmall = symbol.kind === 'data' || symbol.size <= largestSimpleFunction;
	return {
		...fingerprintOf(references, [symbol]),
		isSimple: isSmall && targets.length === 0,
		state: variableNames(
			targets.filter(target => target.binding === 'local' && isVariable(target)),
		),
	};
}

const namesOf = (symbols: ElfSymbol[]): string[] => symbols.map(({name}) => name);

/** The linker keeps one copy of a COMDAT group, whatever the binding of its symbols. */
const isInGroup = ({section}: ElfSymbol): boolean =>
	((section?.flags ?? 0) & sectionFlags.group) !== 0;

function usedState(references: References, initialisers: Initialiser[]): string[] {
	const entries = references.elf.symbols.filter(
		({binding, name, size}) => size > 0 && (binding !== 'local' || isGeneratedRoot(name)),
	);
	// An initialiser without effects sets up a variable, but does not use it.
	const noticed = initialisers.filter(({effects}) => effects.length > 0).map(({entry}) => entry);
	const reached = references.reach([...entries, ...noticed]);
	// nvcc gives global names, made from the file's, to the members of unnamed namespaces.
	const own = [...reached].filter(
		({binding, name}) => binding === 'local' || stableName(name) !== name,
	);
	// A static local of an ordinary function exists once, as that function does.
	const scopes = entries
		.filter(({binding}) => binding === 'global')
		.map(({name}) => `_ZZ${name.slice(2)}E`);
	const isOnce = (name: string): boolean => scopes.some(scope => name.startsWith(scope));
	return variableNames(own.filter(isVariable)).filter(name => !isOnce(name));
}

const isGeneratedRoot = (name: string): boolean =>
	isGenerated(name) && !name.startsWith('_GLOBAL__');

const isVariable = ({kind, section}: ElfSymbol): boolean =>
	kind === 'data' && section !== undefined && isWritable(section);

/** The optimiser may have removed a variable but not its guard, or split it into numbered parts. */
const variableNames = (symbols: ElfSymbol[]): string[] =>
	unique(
		symbols.map(({name}) =>
			stableName(name)
				.replace(/^_ZGV/, '_Z')
				.replace(/\.\d+$/, ''),
		),
	).filter(name => !isToolchainName(name) && !isGenerated(name));

/**
 * Each object is a module of its own on the device, so that even a global variable exists once in
 * each.
 */
function deviceState(elf: Elf): string[] {
	const modules = imagesOf(elf).flatMap(image => (image.kind === 'machine' ? [image.elf] : []));
	const isLinkedLater = elf.section('__nv_relfatbin') !== undefined;
	return modules.flatMap(({machine, symbols}) => {
		const own = symbols.filter(symbol => !isLinkedLater || symbol.binding === 'local');
		const variables = own.filter(isVariable);
		return variableNames(machine === machines.cuda ? variables.filter(isZeroedInCubin) : variables);
	});
}

/**
 * A cubin keeps constants and initialised variables together, and gives an empty class one byte.
 */
const isZeroedInCubin = ({section, size}: ElfSymbol): boolean =>
	section?.name === '.nv.global' && size > 1;
