import {countUpTo, range} from '../../support/collections.ts';
import {digest, displayPath} from '../../support/files.ts';
import {compact} from '../scanner/code.ts';
import type {Format, ShardPart, Source} from '../types.ts';
import {type Document, hasInclude} from './document.ts';
import {nameInstances} from './instances.ts';
import type {Layout} from './layout.ts';
import type {Markers} from './markers.ts';
import {
	hasRemainder,
	type Part,
	renderRemainder,
	renderShard,
	type Section,
	type Statements,
	toSections,
} from './render.ts';

type StatementsSource = Source & {statements: Statements};

export type SourceInput = {
	format: Format;
	root: string;
	document: Document;
	layout: Layout;
	markers: Markers | undefined;
};

/** Undefined where the layout has no instance. */
export function toSource(input: SourceInput): StatementsSource | undefined {
	const {format, root, document, layout, markers} = input;
	const named = nameInstances(document, layout.blocks, root);
	if (named.size === 0) return undefined;
	const instances = [...named.values()];
	const statements = {sections: toSections(document.fragments, layout), instances: named};
	const {path, source: text} = document.file;
	const isShareable = layout.isShareable && !text.includes('NOLINTBEGIN');
	const prologue = isShareable ? skeletonOf(statements.sections, root) : displayPath(root, path);
	return {
		path,
		format,
		instances,
		statements,
		prologue: digest(`statements ${prologue}`),
		standInHasCode: hasRemainder(statements.sections),
		pieces:
			markers &&
			range(markers.splits.length + 1).map(piece =>
				instances.filter(({line}) => countUpTo(markers.splits, line) === piece),
			),
		renderStandIn: () => renderRemainder(statements),
		renderShard: parts => renderShard(parts.map(toPart)),
	};
}

/** All but the instances, in a form that does not depend on layout or on where the project lies. */
function skeletonOf(sections: Section[], root: string): string {
	const lines = sections.map(({kept}) => {
		if (kept.kind === 'comment') return '';
		return compact(
			hasInclude(kept) ? kept.text.replaceAll(`"${root}/`, '"/') : kept.file.text(kept),
		);
	});
	return JSON.stringify(lines);
}

function toPart({source, instances}: ShardPart): Part {
	if (!hasStatements(source)) throw new TypeError(`${source.path} is of another format.`);
	return {...source.statements, ids: new Set(instances.map(({id}) => id))};
}

const hasStatements = (source: Source): source is StatementsSource => 'statements' in source;
