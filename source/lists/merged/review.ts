import path from 'node:path';
import {groupBy} from '../../support/collections.ts';
import {digest} from '../../support/files.ts';
import {type Claims, canRename, judge} from './claims.ts';
import {findConflicts} from './conflicts.ts';
import type {Contents} from './contents.ts';
import {expansionSchema, findSections, markSection, readExpansion} from './expansion.ts';
import type {Family} from './families.ts';
import {type Headers, openHeaders, storedHeadersSchema, summarizeHeaders} from './headers.ts';
import type {Member, Pattern} from './member.ts';
import {isRefusal, type Refusal} from './refusal.ts';
import {copyOf, interleave, spellingsFor} from './render.ts';

export type Accepted = Member & {claims: Claims};

export type Review = {accepted: Accepted[]; refused: Array<{member: Member; refusal: Refusal}>};

/** Undefined until the preprocessor has run, or while a header is still to be generated. */
type KnownHeaders = Headers | Refusal | undefined;

/** A member whose own text was read. */
type Candidate = {member: Member; contents: Contents; clashing: Set<string>};

/** Gives a function that decides which files of a family can share shards. */
export function familyReviewer(): (family: Family) => Review {
	const headersByQuestion = new Map<string, KnownHeaders>();
	return family => {
		const [first] = family.members;
		const key = [...first.pattern.frame, first.context.flags.text].join('\n');
		const headers = headersByQuestion.getOrInsertComputed(key, () => askForHeaders(first, key));
		return reviewFamily(family, headers);
	};
}

function askForHeaders({path: file, pattern, context}: Member, key: string): KnownHeaders {
	const reply = context.preprocessor.ask({
		name: `merged headers ${digest(key)}`,
		text: `${pattern.frame.join('\n')}\n`,
		flags: context.flags,
		extension: path.extname(file),
		sources: [file],
		isCheck: true,
		schema: storedHeadersSchema,
		summarize: summarizeHeaders,
	});
	if (!reply) return undefined;
	return 'answer' in reply ? openHeaders(reply.answer) : refusalFor(reply.failure);
}

/** The step that writes shards during a build runs after the generators, and asks again. */
const refusalFor = (failure: {message: string; missing?: string}): Refusal | undefined =>
	failure.missing === undefined
		? {reason: `it could not be preprocessed: ${failure.message}`, near: ['#', 'include']}
		: undefined;

function reviewFamily({members, index}: Family, headers: KnownHeaders): Review {
	const all = index ? [...members, index] : members;
	const review: Review = {accepted: [], refused: []};
	const verdicts = judgeAll(all, headers);
	for (const [member, verdict] of verdicts) {
		if (isRefusal(verdict)) review.refused.push({member, refusal: verdict});
		else review.accepted.push({...member, claims: verdict});
	}

	let conflicts = findConflicts(review.accepted);
	if (index && conflicts.size > 0) {
		// The members matter more than their index, so it leaves if it is the cause.
		const without = findConflicts(review.accepted.filter(({path: file}) => file !== index.path));
		const blamed = [...conflicts].find(([file]) => !without.has(file));
		conflicts = blamed ? without.set(index.path, indexRefusal) : without;
	}
	for (const member of review.accepted) {
		const refusal = conflicts.get(member.path);
		if (refusal) review.refused.push({member, refusal});
	}
	return {...review, accepted: review.accepted.filter(member => !conflicts.has(member.path))};
}

const indexRefusal: Refusal = {
	reason: 'its names could change the meaning of the files whose functions it calls',
	near: [],
};

function judgeAll(members: Member[], known: KnownHeaders): Map<Member, Claims | Refusal> {
	if (known && isRefusal(known)) return new Map(members.map(member => [member, known]));
	const headers = known ?? openHeaders();
	const candidates = findCandidates(members);
	const expansions = known ? expandMacros(candidates, known) : undefined;
	const lastSection = members[0]?.pattern.frame.length ?? 0;

	const verdicts = new Map<Member, Claims | Refusal>();
	const byContents = new Map<Contents, Claims | Refusal>();
	for (const candidate of candidates) {
		const {contents, clashing} = expansions?.get(candidate) ?? candidate;
		const judging = {headers, clashing, lastSection, isFirstLook: !expansions};
		const verdict = isRefusal(contents)
			? contents
			: byContents.getOrInsertComputed(contents, () => judge(contents, judging));
		verdicts.set(candidate.member, verdict);
	}
	for (const member of members) {
		if (isRefusal(member.pattern.contents)) verdicts.set(member, member.pattern.contents);
	}
	return verdicts;
}

function findCandidates(members: Member[]): Candidate[] {
	const readable = members.flatMap(member => {
		const {contents} = member.pattern;
		return isRefusal(contents) ? [] : {member, contents};
	});
	const files = new Map<string, number>();
	for (const [{words}, alike] of groupBy(readable, ({contents}) => contents)) {
		for (const word of words) files.set(word, (files.get(word) ?? 0) + alike.length);
	}

	const clashes = new Map<Contents, Set<string>>();
	const clashingIn = ({names}: Contents, {pinned}: Pattern): Set<string> =>
		new Set([...names.keys()].filter(name => (files.get(name) ?? 0) > 1 && !pinned.has(name)));
	return readable.map(({member, contents}) => ({
		member,
		contents,
		clashing: clashes.getOrInsertComputed(contents, () => clashingIn(contents, member.pattern)),
	}));
}

type Expansions = Map<Candidate, {contents: Contents | Refusal; clashing: Set<string>}>;

/** Preprocesses, in one run, the files that use a macro. Undefined until that has been done. */
function expandMacros(candidates: Candidate[], headers: Headers): Expansions | undefined {
	const macroUse = new Map<Contents, boolean>();
	const usesMacros = ({member, contents}: Candidate): boolean =>
		member.pattern.hasOwnDirectives ||
		member.pattern.frame.some(directive => directive.startsWith('#if')) ||
		macroUse.getOrInsertComputed(contents, () =>
			[...contents.words].some(word => isMacro(word, headers)),
		);
	const users = candidates.filter(usesMacros).map(candidate => {
		const {member, contents, clashing} = candidate;
		const names = [...clashing].filter(name => canRename(name, contents, headers));
		return {candidate, renames: spellingsFor(member, names)};
	});
	const first = users[0]?.candidate.member;
	if (!first) return new Map();

	const copies = users.map(({candidate, renames}, file) =>
		copyOf(candidate.member, renames, (text, section) => markSection(text, file, section)),
	);
	const reply = first.context.preprocessor.ask({
		name: `merged files ${first.target} ${first.pattern.prologue} ${first.context.flags.text}`,
		text: interleave(copies),
		flags: first.context.flags,
		extension: path.extname(first.path),
		sources: users.map(({candidate}) => candidate.member.path),
		isCheck: true,
		schema: expansionSchema,
		summarize: findSections,
	});
	if (!reply) return undefined;

	const refusal = 'failure' in reply ? refusalFor({message: reply.failure.message}) : undefined;
	const sections = groupBy('answer' in reply ? reply.answer : [], section => section.file);
	return new Map(
		users.map(({candidate, renames}, file) => {
			const contents = refusal ?? readExpansion(sections.get(file) ?? [], renames);
			const checked = isRefusal(contents) ? contents : withKnownUsings(contents, candidate);
			return [candidate, {contents: checked, clashing: new Set(renames.keys())}];
		}),
	);
}

const isMacro = (word: string, {macros}: Headers): boolean =>
	macros.has(word) || word === '_Pragma';

/** The family was formed by the `using` lines that its files spell out. */
function withKnownUsings(expanded: Contents, {contents}: Candidate): Contents | Refusal {
	if (expanded.usings.length === contents.usings.length) return expanded;
	return {reason: 'a macro or an #if decides which `using` lines it has', near: ['using']};
}
