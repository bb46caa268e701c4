import {unique} from '../support/collections.ts';
import {type ElfSymbol, isWritable, type Section} from './elf.ts';
import {isGenerated, isToolchainName, stableName} from './names.ts';
import type {References} from './references.ts';

/** A function that runs when the library is loaded or unloaded. */
export type Initialiser = {
	phase: 'start' | 'exit';
	priority: number;
	entry: ElfSymbol;
	/** All that it may call or touch in its object. */
	reached: ElfSymbol[];
	/**
	 * The functions and variables outside its own file through which others could notice that it ran.
	 */
	effects: string[];
	/**
	 * The inline variables and members of templates that it sets up, unless another object's copy
	 * has.
	 */
	guarded: string[];
};

const tableName = /^\.(preinit_array|init_array|fini_array|ctors|dtors)(?:\.(\d+))?$/;
const defaultPriority = 65_535;

/** In the order of their tables, without those that the compiler adds for its own runtime. */
export function initialisersOf(references: References): Initialiser[] {
	const {elf} = references;
	return elf.sections
		.filter(({name}) => tableName.test(name))
		.flatMap(table =>
			elf
				.relocationsOf(table)
				.map(relocation => references.targetOf(relocation, table))
				.filter(entry => !isToolchainEntry(entry))
				.map(entry => describeInitialiser(references, table, entry)),
		);
}

// gcc names the function that runs all of a file's initialisers after the file, or after its first
// symbol.
const isToolchainEntry = ({name}: ElfSymbol): boolean =>
	isToolchainName(name) && !/^_GLOBAL__sub_[ID]_(?!00\d{3}_)/.test(name);

function describeInitialiser(
	references: References,
	table: Section,
	entry: ElfSymbol,
): Initialiser {
	const [, kind = '', priority = defaultPriority] = tableName.exec(table.name) ?? [];
	const reached = [...references.reach([entry], ({name}) => !onlyComputes.test(name))];
	const guarded = reached
		.filter(({name, binding}) => binding !== 'local' && /^_ZGV(?!Z)/.test(name))
		.map(({name}) => `_Z${name.slice('_ZGV'.length)}`);
	// A variable outside all namespaces is mangled only in the name of its guard.
	const own = new Set(guarded.flatMap(name => [name, name.replace(/^_Z\d+/, '')]));
	const effects = reached.filter(symbol => isEffect(symbol) && !own.has(symbol.name));
	return {
		phase: /fini|dtors/.test(kind) ? 'exit' : 'start',
		priority: Number(priority),
		entry,
		reached,
		effects: unique(effects.map(({name}) => stableName(name))),
		guarded: guarded.map(stableName),
	};
}

/** Library functions that touch only their arguments and the heap, or end the program. */
const onlyComputes = new RegExp(
	[
		'^_Z(?:n[wa]m|d[la]Pv)',
		'^_ZNSt8ios_base4Init|^_ZSt21ios_base_library_init',
		'^_ZNK?(?:Ss|Sa|St(?:7__cxx11|3__1)12basic_string|St8__detail(?:15_List_node|20_Prime))',
		String.raw`^_ZSt\d+(?:__throw_|_Rb_tree_|_Hash_bytes|terminate|__glibcxx_assert)`,
		'^(?:mem(?:cpy|move|set|cmp|chr)|bcmp|str(?:n?len|n?cmp|chr)|abort|__assert_fail)$',
		'^(?:sqrt|cbrt|pow|exp2?|log(?:2|10)?|a?(?:sin|cos|tan)h?|ceil|floor|round|ldexp)[fl]?$',
		'^(?:__cxa_|_Unwind_|__gxx_personality|__stack_chk_|__[amt]san_|__(?:trunc|extend).f.f2$)',
	].join('|'),
);

function isEffect({name, isDefined, binding, section}: ElfSymbol): boolean {
	if (onlyComputes.test(name) || isToolchainName(name) || isGenerated(name)) return false;
	// Virtual tables and type descriptions are constant, and a guard goes with its variable.
	if (/^_Z(?:T[VIST]|GV)/.test(name)) return false;
	if (!isDefined) return name !== '';
	return binding !== 'local' && (!section || isWritable(section));
}
