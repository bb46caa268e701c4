import path from 'node:path';
import type {Instance} from '../../model/instance.ts';
import {countUpTo, range} from '../../support/collections.ts';
import {digest, displayPath} from '../../support/files.ts';
import {assertGuardsMovable, assertMacrosSettled, guardEvaluator} from '../macros.ts';
import {
	assertMovable,
	generatedBanner,
	relocateIncludes,
	shardPreamble,
	shardText,
} from '../relocate.ts';
import {applyEdits, compact, identifiersIn, tidy} from '../scanner/code.ts';
import {underGuards} from '../scanner/conditions.ts';
import {inScopes} from '../scanner/declarations.ts';
import type {FileFormat, Source} from '../types.ts';
import {findMarkers} from './markers.ts';
import {markedStatements, trailingStatements} from './reader.ts';

const blocks = new WeakMap<Instance, string>();

/** Files of explicit instantiations or instantiation macros, with or without Ginkgo's markers. */
export const statementsFormat: FileFormat = {
	name: 'statements',
	standIn: 'remainder',
	canDropInstances: false,
	hasEvenCosts: false,
	inPlace: 'markers',
	matches: (file, text) =>
		!file.endsWith('.in') &&
		(/^[ \t]*template\s+\w|^[A-Z][A-Z\d_]{3,}\s*(?:\([^;{}]*\)\s*)?;/m.test(text) ||
			findMarkers(text) !== undefined),
	pieceName: (file, text) => (findMarkers(text) ? path.basename(file) : undefined),

	read(sourcePath, context): Source | undefined {
		const {tree, flags, compiledFiles} = context;
		const markers = findMarkers(tree.text(sourcePath));
		let file, statements;
		try {
			file = tree.scan(sourcePath);
			statements = markers ? markedStatements(file, markers) : trailingStatements(file, context);
		} catch (error) {
			// Without markers, a file that cannot be scanned is just another source file.
			if (markers) throw error;
			return undefined;
		}
		if (statements.length === 0) return undefined;
		assertMovable(file);
		assertMacrosSettled(file, statements[0]!.start, () =>
			identifiersIn(statements.map(span => file.text(span)).join()),
		);

		const holds = guardEvaluator(sourcePath, context);
		const site = digest(displayPath(tree.root, sourcePath), 10);
		const list = path.basename(sourcePath).replace(/\..*/, '');
		const seen = new Set<string>();
		let index = 0;
		const instances = statements.map((statement): Instance => {
			if (file.directivesIn(statement).length > 0)
				throw file.notUnderstood(statement.start, 'a directive divides this statement');
			const guards = file.guardsAt(statement.start);
			assertGuardsMovable(guards, file, statement.start);
			const text = compact(file.text(statement));
			const block = underGuards(guards, inScopes(statement.scopes, text));
			const group = digest(block);
			const id = site + group;
			if (seen.has(id)) throw file.notUnderstood(statement.start, 'this statement is repeated');
			seen.add(id);
			const isActive = holds(guards);
			const kernel = /(\w+) ?[<(;]/.exec(text)?.[1] ?? text;
			const position = {
				file: sourcePath,
				line: file.lineAt(statement.start),
				index: isActive ? index++ : index,
			};
			const instance = {id, group, site, kernel, list, text, context: '', isActive, ...position};
			blocks.set(instance, block);
			return instance;
		});

		const skeleton = (directory: string): string =>
			tidy(
				applyEdits(file.code, [
					...statements.map(span => ({...span, text: ''})),
					...relocateIncludes(file, tree, directory),
				]),
			);
		const isSplitByProject = markers && (!flags || !compiledFiles.includes(sourcePath));
		return {
			path: sourcePath,
			format: statementsFormat,
			instances,
			prologue: digest(`statements ${skeleton(tree.root)}`),
			pieces: isSplitByProject
				? range(markers.splits.length + 1).map(piece =>
						instances.filter(({line}) => countUpTo(markers.splits, line) === piece),
					)
				: undefined,
			renderStandIn: () => `${generatedBanner}\n`,
			renderShard: (parts, {directory}) =>
				shardText(
					`${shardPreamble}\n${skeleton(directory)}`,
					parts.flatMap(part => part.instances.map(instance => blocks.get(instance)!)),
				),
		};
	},
};
