import path from 'node:path';
import {countUpTo, unique} from '../../support/collections.ts';

export type Place = {file: string; line: number; isSystem: boolean};

type Marker = {offset: number; directive: string};

const rawString = String.raw`R"([^\s()\\]{0,16})\([\s\S]*?\)\1"`;
const string = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
// A quote after a digit separates the digits of a number.
const character = String.raw`'(?<!\b\d[\w']*')(?:\\.[^'\n]*|[^'\\\n]+)'`;
const directiveOrLiteral = new RegExp(`^#.*|${rawString}|${string}|${character}`, 'gm');
const markerFields = /^# (\d+) "(.*)"([ \d]*)$/;

/**
 * The preprocessor's output. In `code`, directives are blank and literals are empty, and every
 * offset is kept.
 */
export class UnitText {
	readonly code: string;
	/** The names of all macros, where the preprocessor was asked to keep their definitions. */
	readonly macros: string[] = [];
	readonly #directory: string;
	readonly #markers: Marker[] = [];
	readonly #offsets: number[];

	constructor(output: string, directory: string) {
		this.#directory = directory;
		this.code = output.replace(directiveOrLiteral, (match: string, _: string, offset: number) => {
			if (match.startsWith('# ')) this.#markers.push({offset, directive: match});
			if (match.startsWith('#define ')) this.macros.push(match.slice(8).replace(/[ (].*/, ''));
			if (match.startsWith('#')) return ' '.repeat(match.length);
			return `""${match.slice(2).replaceAll(/[^\n]/g, ' ')}`;
		});
		this.#offsets = this.#markers.map(({offset}) => offset);
	}

	/** Every file that the text came from. */
	get files(): string[] {
		const names = this.#markers.map(({directive}) => markerFields.exec(directive)?.[2] ?? '<');
		return unique(names)
			.filter(name => !name.startsWith('<') && !name.endsWith('//'))
			.map(name => this.#resolve(name));
	}

	placeOf(offset: number): Place {
		const marker = this.#markers[countUpTo(this.#offsets, offset) - 1];
		const [, line = '1', name = '', flags = ''] = markerFields.exec(marker?.directive ?? '') ?? [];
		const linesBelow = this.code.slice(marker?.offset, offset).split('\n').length - 2;
		return {
			file: this.#resolve(name),
			line: Number(line) + linesBelow,
			isSystem: flags.includes('3'),
		};
	}

	#resolve(name: string): string {
		return path.resolve(this.#directory, name.replaceAll(/\\(["\\])/g, '$1'));
	}
}
