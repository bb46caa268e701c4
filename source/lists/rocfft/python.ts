import type {Span} from '../scanner/code.ts';

/** A literal. A dotted name stays text, and a dict is kept only as its values. */
export type Value = number | string | Value[];

export type Field = Span & {name: string; valueStart: number; value: Value};

/** `NS(name=value, ...)` */
export type Call = Span & {fields: Field[]};

export class PythonError extends Error {
	readonly offset: number;

	constructor(offset: number, message: string) {
		super(message);
		this.offset = offset;
	}
}

const maximumDepth = 32;
const closers = new Map(Object.entries({'[': ']', '(': ')', '{': '}'}));

/** Reads Python literals from an offset on. Nothing is run. */
export class LiteralReader {
	readonly #text: string;
	readonly #token = /(?:\s|#[^\r\n]*(?![^\r\n]))*('[^'\n]*'|"[^"\n]*"|-?[\w.]+|[^\s#]|$)/y;
	#position: number;

	constructor(text: string, offset: number) {
		this.#text = text;
		this.#position = offset;
	}

	get isAtEnd(): boolean {
		return this.#peek().text === '';
	}

	/** The `NS(...)` rows up to the `]` that ends their list. */
	rows(): Call[] {
		return this.#sequence(']', () => {
			const {start} = this.#expect('NS');
			this.#expect('(');
			const fields = this.#sequence(')', () => this.#field());
			return {start, end: this.#position, fields};
		});
	}

	value(depth = 0): Value {
		const {text, start} = this.#take();
		const closer = closers.get(text);
		if (closer && depth >= maximumDepth)
			throw new PythonError(start, `brackets nest deeper than the limit of ${maximumDepth}`);
		if (closer) return this.#sequence(closer, () => this.#item(depth + 1));
		if (/^-?\d+$/.test(text)) return this.#product(Number(text));
		if (/^['"]./.test(text)) return text.slice(1, -1);
		if (/^[A-Za-z_]/.test(text)) return text;
		throw new PythonError(start, `expected a plain value, got ${text || 'the end of the file'}`);
	}

	/** Of a dict's entry, the value. */
	#item(depth: number): Value {
		const item = this.value(depth);
		return this.#takeIf(':') ? this.value(depth) : item;
	}

	#product(first: number): number {
		let product = first;
		while (this.#takeIf('*')) {
			const {text, start} = this.#take();
			if (!/^\d+$/.test(text)) throw new PythonError(start, `expected a number, got ${text}`);
			product *= Number(text);
		}
		return product;
	}

	#field(): Field {
		const {text: name, start} = this.#take();
		this.#expect('=');
		const valueStart = this.#peek().start;
		const value = this.value();
		return {name, start, valueStart, value, end: this.#position};
	}

	#sequence<Item>(closer: string, read: () => Item): Item[] {
		const items: Item[] = [];
		while (!this.#takeIf(closer)) {
			items.push(read());
			if (this.#peek().text !== closer) this.#expect(',');
		}
		return items;
	}

	#peek(): Span & {text: string} {
		this.#token.lastIndex = this.#position;
		// The pattern matches everywhere, since the end of the text is a token too.
		const [, text = ''] = this.#token.exec(this.#text) ?? [];
		const end = this.#token.lastIndex;
		return {text, start: end - text.length, end};
	}

	#take(): Span & {text: string} {
		const token = this.#peek();
		this.#position = token.end;
		return token;
	}

	#takeIf(text: string): boolean {
		const isNext = this.#peek().text === text;
		if (isNext) this.#take();
		return isNext;
	}

	#expect(text: string): Span {
		const token = this.#take();
		if (token.text === text) return token;
		throw new PythonError(
			token.start,
			`expected ${text}, got ${token.text || 'the end of the file'}`,
		);
	}
}

export const showValue = (value: Value): string =>
	Array.isArray(value) ? `[${value.map(showValue).join(', ')}]` : String(value);

export const commentsIn = (code: string): string[] =>
	(code.match(/'[^'\n]*'|"[^"\n]*"|#[^\r\n]*/g) ?? []).filter(match => match.startsWith('#'));
