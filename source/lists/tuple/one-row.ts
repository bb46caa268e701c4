import {digest, displayPath} from '../../support/files.ts';
import {applyEdits, compact, type Span} from '../scanner/code.ts';
import {underGuards} from '../scanner/conditions.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import type {Declaration} from '../scanner/declarations.ts';
import type {Alias} from './aliases.ts';
import {toolsNamespace} from './helpers.ts';
import type {Origin} from './instances.ts';
import type {Step} from './lists.ts';
import {type Original, onItsLines} from './outline.ts';
import {readsItsPlace} from './positions.ts';
import {isChoice, type TypeName} from './type-names.ts';

/**
 * Names lists of one row. Each alias on the way to the row gets a twin, which stands where the
 * alias does, so that every name, macro, guard and pragma means what it meant.
 */
export class OneRowLists {
	/** The files whose text the shard holds. */
	readonly #originals: Map<CppFile, Original>;
	readonly #twins = new Map<Declaration, Set<string>>();

	readonly #root: string;

	constructor(originals: Original[], root: string) {
		this.#root = root;
		this.#originals = new Map(originals.map(original => [original.file, original]));
	}

	twinsOf(declaration: Declaration): string[] {
		return [...(this.#twins.get(declaration) ?? [])];
	}

	/** The type, as it is spelled at the call. */
	nameOf(origin: Origin, depth = 0): string {
		const {steps, tuple} = origin.part;
		const step = steps[depth];
		if (!step) return `${tuple.qualifier}${tuple.name}<${this.#rowText(origin)}>`;
		const {type, alias} = step;
		if (alias && !this.#originals.has(alias.target.file)) {
			const list = this.#carry(type.file, type.span);
			return `${toolsNamespace}::only<${list}, ${positionOf(origin, depth)}>`;
		}
		const inner = this.nameOf(origin, depth + 1);
		if (alias) {
			return (
				type.qualifier + this.#addTwin(alias, inner) + this.#carry(type.file, type.argumentSpan)
			);
		}
		const empty = `${toolsNamespace}::rows<>`;
		return isChoice(type) ? replaceBranches(type, step.item, inner, empty) : inner;
	}

	#rowText({part, row}: Origin): string {
		const text = this.#carry(part.tuple.file, row.span);
		return row.guards.length > 0 ? `\n${underGuards(row.guards, text)}\n` : text;
	}

	#addTwin({declaration, name, templateHead, target}: Alias, type: string): string {
		const {file} = target;
		const place = [
			displayPath(this.#root, file.path),
			...declaration.scopes,
			...file.guardsAt(declaration.start).flat(),
		];
		const twin = `shard_tui_row_${digest([...place, name, type].join(' '), 10)}`;
		const definition = `${templateHead} using ${twin} = ${type};`.trim();
		this.#twins.getOrInsertComputed(declaration, () => new Set()).add(definition);
		return twin;
	}

	#carry(file: CppFile, span: Span): string {
		const original = this.#originals.get(file);
		const text = file.text(span);
		return original && readsItsPlace(text, original.around)
			? `\n${onItsLines(original, span, text)}\n`
			: compact(text);
	}
}

function replaceBranches(choice: TypeName, taken: Span, inner: string, empty: string): string {
	const {start} = choice.span;
	const edits = choice.argumentItems.slice(1).map(item => ({
		start: item.start - start,
		end: item.end - start,
		text: item.start <= taken.start && taken.end <= item.end ? '\0' : ` ${empty}`,
	}));
	return compact(applyEdits(choice.file.text(choice.span), edits)).replace('\0', () => inner);
}

/**
 * A row's position in the list that the step at `depth` names. Both branches of a choice count, so
 * there a shard may get another row or none, but all shards together still get every row.
 */
function positionOf({call, part, row}: Origin, depth: number): string {
	const isInList = (steps: Step[]): boolean => steps[depth] === part.steps[depth];
	const parts = call.list.parts.slice(0, call.list.parts.indexOf(part));
	const earlier = [
		...parts.filter(({steps}) => isInList(steps)).flatMap(({rows}) => rows),
		...part.rows.slice(0, part.rows.indexOf(row)),
	];
	const guarded = earlier.filter(({guards}) => guards.length > 0);
	const terms = guarded.map(({guards}) => `\n${underGuards(guards, '+ 1')}\n`);
	// A row that is itself inactive takes a position past the end.
	const position = `${earlier.length - guarded.length}${terms.join('')}`;
	if (row.guards.length === 0) return position;
	return `~0U\n${underGuards(row.guards, `* 0 + ${position}`)}\n`;
}
