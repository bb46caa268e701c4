import type {FileFormat, Format, Source} from '../types.ts';
import {findParameters, spellOut} from './arguments.ts';
import type {CallRules} from './calls.ts';
import {renderDispatcher} from './dispatcher.ts';
import {findGeneric} from './generic.ts';
import {readTupleFile, type TupleFile} from './reader.ts';
import {coversShard, renderTupleShard} from './shard.ts';

/** Type lists, such as `std::tuple<...>`, that are passed to a registrar. */
export const tupleFormat: FileFormat = {
	name: 'tuple',
	standIn: 'dispatcher',
	canDropInstances: true,
	hasEvenCosts: true,
	covers: coversShard,
	inPlace: 'modulo',
	matches: (file, text, registrars) =>
		!file.endsWith('.in') && registrars.some(name => text.includes(name)),
	read(path, context) {
		const rules: CallRules = {path, allowsTemplates: false, unwrap: type => type};
		const scanned = readTupleFile(context.tree.scan(path), rules, context);
		return scanned && tupleSource(path, tupleFormat, scanned);
	},
};

type TupleSource = Source & {scanned(): TupleFile};

const isTupleSource = (source: Source): source is TupleSource => 'scanned' in source;

export const tupleSource = (path: string, format: Format, scanned: TupleFile): TupleSource => ({
	path,
	format,
	instances: scanned.instances,
	prologue: scanned.prologue,
	scanned: () => scanned,
	renderStandIn: ({dropped}) => renderDispatcher(scanned, dropped),
	renderShard(parts) {
		const tupleParts = parts.flatMap(({source, instances}) =>
			isTupleSource(source) ? [{source: source.scanned(), instances}] : [],
		);
		return renderTupleShard(tupleParts[0]?.source ?? scanned, tupleParts);
	},
	findGeneric: rule => findGeneric(scanned, rule),
	spellOut: instance => spellOut(scanned, instance),
	parameterNamesOf: ({kernel}) => findParameters(scanned, kernel).map(({name}) => name),
});
