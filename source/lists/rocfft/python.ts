import type {Span} from '../scanner/code.ts';

/** A literal. A dotted name, such as an enum member, stays text; a dict is kept only as its values. */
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
const closers: Record<string, string> = {'[': ']', '(': ')', '{': '}'};

/** Reads Python literals from an offset on. Nothing is run. */
export class LiteralReader {
	readonly #text: string;
	readonly #token = /(?:\s|#[^\n]*(?![^\n]))*('[^'\n]*'|"[^"\n]*"|-?[\w.]+|[^\s#]|$)/y;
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
		const closer = Object.hasOwn(closers, text) ? closers[text] : undefined;
		if (closer && depth >= maximumDepth)
			throw new PythonError(start, `brackets nest deeper than the limit of ${maximumDepth}`);
		if (closer) {
			return this.#sequence(closer, () => {
				const item = this.value(depth + 1);
				return this.#takeIf(':') ? this.value(depth + 1) : item;
			});
		}
		if (/^-?\d+$/.test(text))
			return Number(text) * (this.#takeIf('*') ? Number(this.value(depth + 1)) : 1);
		if (/^['"]./.test(text)) return text.slice(1, -1);
		if (/^[A-Za-z_]/.test(text)) return text;
		throw new PythonError(start, `expected a plain value, got ${text || 'the end of the file'}`);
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
		const text = this.#token.exec(this.#text)![1]!;
		return {text, start: this.#token.lastIndex - text.length, end: this.#token.lastIndex};
	}

	#take(): Span & {text: string} {
		const token = this.#peek();
		this.#position = token.end;
		return token;
	}

	#takeIf(text: string): boolean {
		return this.#peek().text === text && Boolean(this.#take());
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
