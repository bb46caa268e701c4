import type {Failure} from '../model/measurement.ts';

export const statusFormat = '[%f/%t] ';

const maximumMessageLines = 2000;

type Failed = {output: string; exitCode: number | undefined; lines: string[]};

/** Follows what ninja prints: how far it is, and what each failed command said. */
export class NinjaOutput {
	finished = 0;
	total = 0;
	readonly #failed: Failed[] = [];
	readonly #otherLines: string[] = [];
	#lines = this.#otherLines;

	read(line: string): void {
		const status = /^\[(\d+)\/(\d+)\] /.exec(line);
		const [, code, output] = /^FAILED: (?:\[code=(\d+)\] )?(.*?) ?$/.exec(line) ?? [];
		if (status) {
			this.finished = Number(status[1]);
			this.total = Number(status[2]);
			this.#lines = this.#otherLines;
		} else if (output !== undefined) {
			this.#lines = [];
			const exitCode = code === undefined ? undefined : Number(code);
			this.#failed.push({output, exitCode, lines: this.#lines});
		} else if (line.startsWith('ninja: build stopped')) this.#lines = this.#otherLines;
		else if (this.#lines.length < maximumMessageLines) this.#lines.push(line);
	}

	get hasFailedCommand(): boolean {
		return this.#failed.length > 0;
	}

	/** Where no command failed, ninja itself did. */
	get failures(): Failure[] {
		if (!this.hasFailedCommand) return [{output: 'ninja', message: this.#otherLines.join('\n')}];
		// The first line of a failure is its command, which is long and helps least.
		return this.#failed.map(({output, exitCode, lines: [command = '', ...lines]}) => ({
			output,
			exitCode,
			message: [...lines, '', command].join('\n'),
		}));
	}
}
