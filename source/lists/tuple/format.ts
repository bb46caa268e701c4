import type {FileFormat, Format, Source} from '../types.ts';
import {findGeneric} from './generic.ts';
import {assertHeadersRepeatable} from './prologue.ts';
import {readTupleFile, type TupleFile} from './reader.ts';
import {coversShard, renderDispatcher, renderTupleShard} from './renderer.ts';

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
		const scanned = readTupleFile(
			context.tree.scan(path),
			{path, allowsTemplates: false, unwrap: type => type},
			context,
		);
		return scanned && tupleSource(path, tupleFormat, scanned);
	},
};

const scannedFiles = new WeakMap<Source['instances'], TupleFile>();

export function tupleSource(path: string, format: Format, scanned: TupleFile): Source {
	assertHeadersRepeatable(scanned);
	scannedFiles.set(scanned.instances, scanned);
	return {
		path,
		format,
		instances: scanned.instances,
		prologue: scanned.prologue,
		renderStandIn: context => renderDispatcher(scanned, context),
		renderShard: (parts, context) =>
			renderTupleShard(
				parts.map(({source, instances}) => ({
					source: scannedFiles.get(source.instances)!,
					instances,
				})),
				context,
			),
		findGeneric: rule => findGeneric(scanned, rule),
	};
}
