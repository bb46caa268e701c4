import {lineDirective} from '../relocate.ts';
import {isConditional} from '../scanner/cpp-file.ts';
import {type Fragment, lineOf} from './document.ts';

/** Joins fragments and generated text, so that each line names its place in the original. */
export class Writer {
	readonly #parts: string[] = [];
	/** Where the compiler believes it is, for as long as that is true. */
	#place: {file: Fragment['file']; offset: number} | undefined;

	get text(): string {
		this.#endLine();
		return this.#parts.join('');
	}

	copy(fragment: Fragment, text = fragment.text): void {
		const {file, start, end, lead, trail, spelledPath, directives} = fragment;
		const from = start - lead.length;
		if (this.#place?.file !== file || this.#place.offset !== from) {
			this.add(lineDirective(file.lineAt(from), spelledPath));
		}
		this.#write(lead + text + trail);
		// A `#line` has no effect in a branch that is not taken.
		const isInStep = !directives.some(isConditional);
		this.#place = isInStep ? {file, offset: end + trail.length} : undefined;
	}

	/** Text that stands for a fragment, on that fragment's line. */
	addAt(fragment: Fragment, text: string): void {
		const linterNote = /^.*NOLINTNEXTLINE.*\n(?=.*$(?!\n))/m.exec(fragment.lead)?.[0];
		const comment = linterNote?.trim().startsWith('//') ? linterNote : '';
		const line = lineOf(fragment) - (comment === '' ? 0 : 1);
		this.add(lineDirective(line, fragment.spelledPath));
		this.add(comment + text + (/NOLINT(?!BEGIN|END)/.test(fragment.trail) ? fragment.trail : ''));
	}

	/** Text whose line does not matter, so that moving it changes no generated file. */
	add(text: string): void {
		if (text === '') return;
		this.#endLine();
		this.#write(text);
		this.#endLine();
		this.#place = undefined;
	}

	#write(text: string): void {
		if (text !== '') this.#parts.push(text);
	}

	#endLine(): void {
		if (this.#parts.at(-1)?.endsWith('\n') === false) this.#parts.push('\n');
	}
}
