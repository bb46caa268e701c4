/** A macro that stands for `__global__`: how it is called, and what it gives. */
export type KernelMacro = {name: string; call: string; replacement: string};

/** The offsets of a kernel's braces, and the word that declares it a kernel. */
export type KernelBody = {open: number; close: number; marker: string};

export const kernelKeyword = '__global__';

const directive = String.raw`^[ \t]*#(?:\\\n|.)*`;
const headToken = new RegExp(String.raw`${directive}|\w+|[(){};]|\S`, 'gm');
const bodyToken = new RegExp(`${directive}|[{}]`, 'gm');
const attribute = /^(?:__\w+|alignas|decltype|[A-Z][A-Z\d_]+)$/;

/** What a kernel's body can add to the host object, or ask of the runtime. */
const reachesHost = [
	/<<<|\bhipLaunchKernel/,
	/\b__(?:managed|constant)__\b/,
	/\bstatic\s(?![^;=(]*\b(?:constexpr|__shared__)\b)/,
];

/** `bare` is C++ with its comments and literals blanked. */
export function findKernelMacros(bare: string): KernelMacro[] {
	if (!bare.includes(kernelKeyword)) return [];
	const definitions = bare.matchAll(
		/^[ \t]*#[ \t]*define[ \t]+(\w+)(\([\w, ]*\))?(\s(?:\\\n|.)*)/gm,
	);
	return Array.from(definitions, ([, name = '', parameters = '', text = '']) => ({
		name,
		call: name + parameters,
		replacement: text.replaceAll('\\\n', ' ').trim(),
	})).filter(({replacement}) => /\b__global__\b/.test(replacement) && !/[{};#"]/.test(replacement));
}

/** The kernels whose extent is beyond doubt, and whose bodies do nothing for the host. */
export function findKernelBodies(bare: string, markers: string[]): KernelBody[] {
	const names = markers.map(text => RegExp.escape(text)).join('|');
	const bodies: KernelBody[] = [];
	for (const match of bare.matchAll(new RegExp(String.raw`${directive}|\b(${names})\b`, 'gm'))) {
		const [, marker] = match;
		if (marker === undefined || match.index < (bodies.at(-1)?.close ?? 0)) continue;
		const open = findOpeningBrace(bare, match.index);
		const close = open === undefined ? undefined : findClosingBrace(bare, open);
		if (open === undefined || close === undefined) continue;
		const body = bare.slice(open, close);
		if (endsItsLine(bare, close) && !reachesHost.some(pattern => pattern.test(body)))
			bodies.push({open, close, marker});
	}
	return bodies;
}

/** Code after the brace would move to another column. */
const endsItsLine = (bare: string, close: number): boolean =>
	/^[; \t]*(?:\n|$)/.test(bare.slice(close + 1, close + 400));

function* tokensFrom(bare: string, start: number, pattern: RegExp): Generator<RegExpExecArray> {
	const scanner = new RegExp(pattern);
	scanner.lastIndex = start;
	for (let token = scanner.exec(bare); token; token = scanner.exec(bare)) yield token;
}

/** `if`, `else`, `endif`, `include` and so on; undefined for a token that is no directive. */
function directiveKind(token: string): string | undefined {
	const name = /^\s*#\s*(\w*)/.exec(token)?.[1];
	return name?.replace(/^if.*/, 'if').replace(/^el.*/, 'else');
}

/** Only attributes and then one parameter list may lie between the marker and the brace. */
function findOpeningBrace(bare: string, start: number): number | undefined {
	let parentheses = 0;
	let conditions = 0;
	let previous = '';
	let hasParameters = false;
	for (const {0: token, index} of tokensFrom(bare, start, headToken)) {
		const kind = directiveKind(token);
		if (kind === 'if') conditions++;
		else if (kind !== undefined) {
			// The marker's own #if ends here, so the function is not always a kernel.
			if (conditions === 0) return undefined;
			if (kind === 'endif') conditions--;
		} else if (token === ')') parentheses--;
		else if (parentheses > 0) parentheses += token === '(' ? 1 : 0;
		else if (token === '{') return hasParameters && conditions === 0 ? index : undefined;
		else if (token === ';' || token === '}' || parentheses < 0) return undefined;
		else if (hasParameters && token !== 'noexcept') return undefined;
		else if (token === '(') {
			parentheses++;
			hasParameters = !attribute.test(previous);
		} else previous = token;
	}
	return undefined;
}

/** Each branch of an #if must close the braces that it opens. */
function findClosingBrace(bare: string, open: number): number | undefined {
	const depthsAtIf: number[] = [];
	let depth = 0;
	for (const {0: token, index} of tokensFrom(bare, open, bodyToken)) {
		const kind = directiveKind(token);
		if (token === '{') depth++;
		else if (token === '}') depth--;
		else if (kind === 'if') depthsAtIf.push(depth);
		else if (kind === 'else' && depthsAtIf.at(-1) !== depth) return undefined;
		else if (kind === 'endif' && depthsAtIf.pop() !== depth) return undefined;
		else if (kind?.startsWith('include')) return undefined;
		if (depth === 0) return depthsAtIf.length === 0 ? index : undefined;
	}
	return undefined;
}
