/*
The host pass emits no code for a kernel's body, but instantiating the body instantiates whatever it
names, and some of that lands in the host object by itself. A body can reach any template of its
compile through its arguments, so one such template anywhere keeps the whole compile plain.
*/

export type Hazard = {offset: number; reason: string};

const spelledHazards: Array<[RegExp, string]> = [
	[/\b__managed__\b(?<!#\s*(?:define|undef|ifn?def)\s+__managed__)/, 'a __managed__ variable'],
	[/^[ \t]*#[ \t]*include[ \t]+[A-Za-z_]/m, 'an #include of a macro'],
];

const attributeList = String.raw`(?:__attribute__\s*\(\([\w\s,]*?|\[\[[^\]]*?gnu::)`;
const keepingAttribute = String.raw`\b(?:__)?(?:used|retain|constructor|destructor)(?:__)?\b`;
/** Shards keep their own markers so, and those are no templates. */
const notOurs = String.raw`(?![^;\n]*\bshard_tui_)`;
const keptUnreferenced = new RegExp(attributeList + keepingAttribute + notOurs);

const templateHead = /\btemplate\s*<(?!\s*>)/;
const staticInline = /\bstatic\s[\w\s]*?(?:inline|INLINE)|(?:inline|INLINE)[\w\s]*?\bstatic\b/;

/** `bare` is C++ with its comments and literals blanked. */
export function findHazard(bare: string): Hazard | undefined {
	for (const [pattern, reason] of spelledHazards) {
		const offset = bare.search(pattern);
		if (offset >= 0) return {offset, reason};
	}
	const templated = bare.includes('template') ? bare : onlyMacros(bare);
	const kept = templated.search(keptUnreferenced);
	if (kept >= 0) return {offset: kept, reason: 'a definition that is kept even if unused'};
	const offset = findTemplatedVariable(templated);
	if (offset === undefined) return undefined;
	return {offset, reason: 'a variable of a template, whose initialiser may run on the host'};
}

/** A macro may be used inside another file's template. Offsets are kept. */
const onlyMacros = (bare: string): string =>
	bare.replaceAll(/^(?:\\\n|.)+/gm, line =>
		/^\s*#\s*define/.test(line) ? line : ';'.repeat(line.length),
	);

/** A variable template, or a static member that may belong to a class template. */
function findTemplatedVariable(bare: string): number | undefined {
	const starts = new RegExp(`${templateHead.source}|${staticInline.source}`, 'g');
	for (let start = starts.exec(bare); start; start = starts.exec(bare)) {
		const isTemplate = start[0].startsWith('template');
		const from = isTemplate
			? skipBrackets(bare, starts.lastIndex - 1)
			: wordsBefore(bare, start.index);
		if (declaresVariable(bare, from)) return start.index;
		starts.lastIndex = Math.max(starts.lastIndex, from);
	}
	return undefined;
}

/** Where the specifiers start, since `constexpr` may be the first of them. */
function wordsBefore(bare: string, offset: number): number {
	const before = bare.slice(Math.max(0, offset - 80), offset);
	return offset - (/[\w \t]*$/.exec(before)?.[0].length ?? 0);
}

const notAVariable =
	/^(?:class|struct|union|enum|using|concept|friend|operator|template)$|constexpr/i;
const takesParentheses = /^(?:__\w+|decltype|alignas|requires|explicit|[A-Z][A-Z\d_]{2,})$/;
const longestHead = 4000;

function declaresVariable(bare: string, from: number): boolean {
	const tokens = /#(?:\\\n|.)*|\w+|::|&&|\|\||\S/g;
	const words: string[] = [];
	tokens.lastIndex = from;
	for (
		let token = tokens.exec(bare);
		token && token.index < from + longestHead;
		token = tokens.exec(bare)
	) {
		const [text] = token;
		const previous = words.at(-1) ?? '';
		if (text.startsWith('#') || text === '\\') continue;
		if (notAVariable.test(text) || text === '}') return false;
		if (text === '=' || text === ';' || text === '{') return words.length > 1 && previous !== ')';
		if (text === '(' && !opensClause(previous)) return isInitialiser(bare, token.index, words);
		const isBracket = text === '<' || text === '(' || text === '[';
		if (isBracket) tokens.lastIndex = skipBrackets(bare, token.index);
		words.push(text === '(' ? ')' : text);
	}
	return false;
}

const opensClause = (word: string): boolean =>
	takesParentheses.test(word) || word === '&&' || word === '||' || word === '!';

/** Whether `name(…)` makes a variable. A member cannot be only declared outside its class. */
function isInitialiser(bare: string, open: number, words: string[]): boolean {
	const end = skipBrackets(bare, open);
	const inside = bare.slice(open + 1, end).trimStart();
	const after = bare.slice(end, end + 200).trimStart();
	const isPointerToFunction = inside.startsWith('*') && /^\([^()]*\)\s*=/.test(after);
	if (isPointerToFunction) return true;
	return after.startsWith(';') && (words.at(-2) === '::' || /^(?:[\d"&]|[\w:]+\s*\{)/.test(inside));
}

/** The offset after the bracket that closes the one at `open`. Angles count only outside others. */
function skipBrackets(bare: string, open: number): number {
	const marks = /->|<<|[<>]=|[<>()[\]{};]/g;
	let angles = 0;
	let others = 0;
	marks.lastIndex = open;
	for (let mark = marks.exec(bare); mark; mark = marks.exec(bare)) {
		const [text] = mark;
		if ('([{'.includes(text)) others++;
		else if (')]}'.includes(text)) others--;
		else if (others > 0) continue;
		else if (text === ';') return mark.index;
		else if (text === '<') angles++;
		else if (text === '>') angles--;
		else if (text === '>=' && angles === 1) return mark.index + 1;
		if (others < 0 || (others === 0 && angles === 0)) return marks.lastIndex;
	}
	return bare.length;
}
