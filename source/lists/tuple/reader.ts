import {groupBy, unique} from '../../support/collections.ts';
import {displayPath} from '../../support/files.ts';
import {assertMovable, spellingOf} from '../relocate.ts';
import {identifiersIn} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {type Declaration, isInUnnamedNamespace} from '../scanner/declarations.ts';
import type {ReadContext} from '../types.ts';
import {findTarget, type Surroundings} from './aliases.ts';
import {type Call, type CallRules, findCalls, surroundingsOf} from './calls.ts';
import {assertConstructedQuietly} from './constructors.ts';
import type {Remains} from './definitions.ts';
import {type Instances, listInstances} from './instances.ts';
import {aliasesOf} from './lists.ts';
import {assertCounterKept, assertPlaceKnown, mayName, readsItsPlace} from './positions.ts';
import {callText, findRemovableLists, prologueKey} from './prologue.ts';
import {assertRegistersRowByRow} from './registrar/check.ts';
import {existsOnce, findRemains} from './remains.ts';

export type TupleFile = Instances & {
	file: CppFile;
	/** The source's path in keys, and as `__FILE__` gives it. */
	name: string;
	spelledPath: string;
	around: Surroundings;
	calls: Call[];
	/** The declarations that a shard does not repeat as they are, and what it has of some. */
	removed: Set<Declaration>;
	remains: Map<Declaration, Remains>;
	prologue: string;
};

export function readTupleFile(
	file: CppFile,
	rules: CallRules,
	context: ReadContext,
): TupleFile | undefined {
	const around = surroundingsOf(file, context);
	const calls = findCalls(file, rules, context, around);
	if (calls.length === 0) return undefined;
	const owners = new Set(calls.map(call => call.owner));
	assertMovable(file);
	assertPlaceKnown(file);
	assertShardable(file, calls, owners);
	assertRegistersRowByRow(file, calls, around);
	assertConstructedQuietly(calls, around.headers);

	const usedText = calls.map(callText).join(' ');
	const remains = findRemains(file, {owners, usedText, headers: around.headers});
	const definitions = unique([...file.declarations.filter(existsOnce), ...owners]);
	const lists = findRemovableLists(file, {
		listTypes: context.listTypes,
		called: new Set(calls.flatMap(call => call.list.aliases)),
		gone: definitions.filter(definition => !remains.has(definition) || owners.has(definition)),
		usedText,
	});
	const removed = new Set([...definitions, ...lists]);
	const kept = file.declarations.filter(item => !removed.has(item) || remains.get(item)?.isWhole);
	if (mayName('__COUNTER__', file, around)) {
		const repeated = [...calls, ...lists, ...localAliases(file, calls)];
		assertCounterKept(file, {repeated, removed: definitions, kept}, around);
	}

	// Siblings must not see each other's definitions, nor take each other's `__FILE__`.
	const name = displayPath(context.tree.root, rules.path);
	const hasOwnCode =
		[...remains.keys()].some(declaration => !owners.has(declaration)) ||
		readsItsPlace(kept.map(({start, end}) => file.bare.slice(start, end)).join('\n'), around);
	return {
		file,
		name,
		spelledPath: spellingOf(file.path, context.commands),
		around,
		calls,
		removed,
		remains,
		prologue: prologueKey(file, [...removed], context.tree, hasOwnCode ? name : ''),
		...listInstances(calls, {file, path: rules.path, macros: around.macros}),
	};
}

const localAliases = (file: CppFile, calls: Call[]): Declaration[] =>
	calls
		.flatMap(call => call.list.aliases)
		.filter(({target}) => target.file === file)
		.map(({declaration}) => declaration);

function assertShardable(file: CppFile, calls: Call[], owners: Set<Declaration>): void {
	for (const declaration of file.declarations) {
		const refuse = (reason: string): Error => file.notUnderstood(declaration.start, reason);
		if (/^(?:export\s+)?module\b[\s\w.:]*;$/.test(file.text(declaration))) {
			throw refuse('a module has one unit of this name, so its text cannot be repeated');
		}
		if (declaration.kind === 'macro') {
			throw refuse('this statement may define something that must exist only once');
		}
		if (owners.has(declaration) && isInUnnamedNamespace(declaration)) {
			throw refuse('a function in an unnamed namespace cannot call into other files');
		}
	}
	assertListsReachable(file, calls);
	assertTypesHaveLinkage(file, calls);
}

/** A header that builds on a list of the source would keep all of its rows in every shard. */
function assertListsReachable(file: CppFile, calls: Call[]): void {
	for (const {steps} of calls.flatMap(call => call.list.parts)) {
		const aliases = aliasesOf(steps);
		const firstOutside = aliases.findIndex(({target}) => target.file !== file);
		const local = aliases.findLast(({target}) => target.file === file);
		if (local && firstOutside >= 0 && aliases.indexOf(local) > firstOutside) {
			throw file.notUnderstood(local.declaration.start, `a header's list is made of ${local.name}`);
		}
	}
}

/** Such a type is a different one in each file, so a shard cannot build it for the dispatcher. */
function assertTypesHaveLinkage(file: CppFile, calls: Call[]): void {
	const listFiles = calls.flatMap(call => call.list.aliases.map(({target}) => target.file));
	const files = unique([file, ...listFiles]);
	if (!files.some(({declarations}) => declarations.some(isInUnnamedNamespace))) return;
	const declarations = files.flatMap(home => home.declarations.map(item => ({home, item})));
	const byName = groupBy(declarations, ({item}) => item.name);
	const names = identifiersIn(calls.map(call => `${call.parameter} ${file.text(call)}`).join());
	for (const name of names) {
		for (const {home, item} of byName.get(name) ?? []) {
			const target = findTarget(home, item);
			for (const inner of identifiersIn(target ? home.text(target) : '')) names.add(inner);
			const isType = /^\s*(?:struct|class|union|enum)\b/.test(home.bare.slice(item.headStart));
			if (!isType || !isInUnnamedNamespace(item)) continue;
			const reason = `${name} is in an unnamed namespace, so it cannot be shared between files`;
			throw home.notUnderstood(item.start, reason, 'Give the namespace a name.');
		}
	}
}
