/** The directives that lead into one branch: `#if A`, or `#if A`, `#elif B`, `#else`. */
export type Branch = readonly string[];
/** The branches around a place in a file, outermost first. */
export type Guards = readonly Branch[];

/** A macro's replacement text, or undefined where it is not defined. */
export type MacroLookup = (name: string) => string | undefined;

export const underGuards = (guards: Guards, code: string): string =>
	[...guards.flat(), code, ...guards.map(() => '#endif')].join('\n');

export const isNeverActive = (guards: Guards): boolean =>
	guards.some(branch => branch.at(-1) === '#if 0');

export const guardMacros = (guards: Guards): string[] =>
	guards
		.flat()
		.flatMap(line => line.replace(/^#\w+/, '').match(/\b(?!defined\b)[A-Za-z_]\w*/g) ?? []);

const deviceOnlyMacros = [
	/^__(?:gfx|GFX|AMDGCN|amdgcn|AMDGPU|HIP_DEVICE_COMPILE|HIP_ARCH)/,
	/^__(?:CUDA_ARCH(?!_LIST)|NVPTX|SYCL_DEVICE_ONLY|SPIRV)/,
];

/** The compiler sets these in its device passes, and not in its host pass. */
export const isDeviceOnlyMacro = (name: string): boolean =>
	deviceOnlyMacros.some(pattern => pattern.test(name));

/** A first look: generated code keeps the guards, and lets the compiler decide. */
export const guardsHold = (guards: Guards, lookup: MacroLookup): boolean =>
	guards.every(branch =>
		branch.every((line, index) => conditionHolds(line, lookup) === (index === branch.length - 1)),
	);

function conditionHolds(line: string, lookup: MacroLookup): boolean {
	const [, keyword = '', condition = ''] = /^#(?:el(?=if))?(\w+)\s*(.*)$/s.exec(line) ?? [];
	if (keyword === 'else') return true;
	if (keyword === 'if') return evaluate(condition, lookup, new Map(), 0) !== 0;
	const isDefined = lookup(condition.trim()) !== undefined;
	return keyword === 'ifdef' ? isDefined : !isDefined;
}

type Operator = [precedence: number, apply: (a: number, b: number) => number | boolean];

const operators = new Map<string, Operator>([
	['||', [1, (a, b) => a !== 0 || b !== 0]],
	['&&', [2, (a, b) => a !== 0 && b !== 0]],
	['|', [3, (a, b) => a | b]],
	['^', [4, (a, b) => a ^ b]],
	['&', [5, (a, b) => a & b]],
	['==', [6, (a, b) => a === b]],
	['!=', [6, (a, b) => a !== b]],
	['<', [7, (a, b) => a < b]],
	['>', [7, (a, b) => a > b]],
	['<=', [7, (a, b) => a <= b]],
	['>=', [7, (a, b) => a >= b]],
	['<<', [8, (a, b) => a << b]],
	['>>', [8, (a, b) => a >> b]],
	['+', [9, (a, b) => a + b]],
	['-', [9, (a, b) => a - b]],
	['*', [10, (a, b) => a * b]],
	['/', [10, (a, b) => Math.trunc(a / b)]],
	['%', [10, (a, b) => a % b]],
]);

const maximumTokens = 1000;
const maximumMacroDepth = 4;

/** `values` holds each macro that was met, so that none is expanded twice or inside itself. */
function evaluate(
	condition: string,
	lookup: MacroLookup,
	values: Map<string, number>,
	depth: number,
): number {
	const tokens = condition.match(/\w+|\|\||&&|[=!<>]=|<<|>>|\S/g)?.slice(0, maximumTokens) ?? [];
	let position = 0;

	function take(token: string): boolean {
		if (tokens[position] !== token) return false;
		position++;
		return true;
	}

	function operand(): number {
		if (take('!')) return Number(operand() === 0);
		if (take('-')) return -operand();
		if (take('(')) {
			const value = binary(0);
			take(')');
			return value;
		}
		if (take('defined')) {
			const isBracketed = take('(');
			const isDefined = lookup(tokens[position++] ?? '') !== undefined;
			if (isBracketed) take(')');
			return Number(isDefined);
		}
		const token = tokens[position++] ?? '0';
		if (/^\d/.test(token)) return Number.parseInt(token, /^0\d/.test(token) ? 8 : undefined);
		if (token === 'true') return 1;
		if (!values.has(token) && depth < maximumMacroDepth) {
			values.set(token, 0);
			values.set(token, evaluate(lookup(token) ?? '0', lookup, values, depth + 1));
		}
		return values.get(token) ?? 0;
	}

	function binary(floor: number): number {
		let value = operand();
		for (;;) {
			const operator = operators.get(tokens[position] ?? '');
			if (!operator) return value;
			const [precedence, apply] = operator;
			if (precedence <= floor) return value;
			position++;
			value = Number(apply(value, binary(precedence)));
		}
	}

	return binary(0);
}
