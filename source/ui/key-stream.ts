import {Readable} from 'node:stream';
import type {ReadStream} from 'node:tty';

const escape = '\u{1B}';
/** An escape sequence, whole or cut short by the end of a chunk, or one character. */
const oneKey = new RegExp(`${escape}(?:\\[[0-?]*[ -/]*[@-~]?|O.?)?|.`, 'gsu');
/** Esc in the kitty protocol's spelling, which Ink cannot take for Alt with the next key. */
const unambiguousEscape = `${escape}[27u`;

/**
 * The terminal's input, one key in each turn of the event loop. Ink hands keys that arrive together
 * to its inputs as one, and before React has drawn the effect of the first (vadimdemedes/ink#782).
 */
export class KeyStream extends Readable {
	readonly isTTY = true;
	readonly #terminal: ReadStream;
	readonly #waiting: string[] = [];
	#nextTurn: NodeJS.Immediate | undefined;

	constructor(terminal: ReadStream) {
		super({read() {}});
		this.#terminal = terminal.setEncoding('utf8');
	}

	/** Outside raw mode the terminal belongs to another program, so nothing is read. */
	setRawMode(isRaw: boolean): this {
		this.#terminal.setRawMode(isRaw).off('data', this.#receive);
		if (isRaw) this.#terminal.on('data', this.#receive).resume();
		else this.#terminal.pause();
		return this;
	}

	readonly #receive = (chunk: string): void => {
		for (const key of splitKeys(chunk)) this.#waiting.push(key);
		if (!this.#nextTurn) this.#release();
	};

	readonly #release = (): void => {
		const key = this.#waiting.shift();
		this.#nextTurn = key === undefined ? undefined : setImmediate(this.#release);
		if (key !== undefined) this.push(key);
	};
}

function splitKeys(chunk: string): string[] {
	const keys = chunk.replaceAll('\n', '\r').match(oneKey) ?? [];
	// A last Esc may be the start of a sequence, which Ink waits for.
	return keys.map((key, index) =>
		key === escape && index < keys.length - 1 ? unambiguousEscape : key,
	);
}
