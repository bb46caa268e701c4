import {basename} from 'node:path';
import type {Instance} from '../../model/instance.ts';
import {range} from '../../support/collections.ts';
import {NotUnderstood} from '../scanner/code.ts';
import {tupleSource} from '../tuple/format.ts';
import {parseTypeName, type TypeName} from '../tuple/lists.ts';
import {readTupleFile} from '../tuple/reader.ts';
import {coversShard} from '../tuple/renderer.ts';
import type {FileFormat} from '../types.ts';
import {findShardingCall, shardingFunction} from './cmake-call.ts';

export const moduloFilter = 'filter_tuple_by_modulo_t';
const maximumShards = 4096;

/** CK's rule: the modulo restarts at each call, so remainders pile up on the low shards. */
export const splitByModulo = (instances: Instance[], shards: number): Instance[][] =>
	range(shards).map(shard => instances.filter(({index}) => index % shards === shard));

const instancesName = (text: string): string | undefined =>
	/\bvoid\s+add_(\w+)_shard\s*\(/.exec(text)?.[1];

const isCaller = (file: string): boolean => !/_shard_\d+\.\w+$/.test(file);

/** The project configures the template into a `.inc` beside the caller, with the same lines. */
const configuredCopy = (caller: string): string => caller.replace(/\.\w+$/, '.inc');

function unwrap(type: TypeName): TypeName {
	const [list] = type.argumentItems;
	return (type.name === moduloFilter && list && parseTypeName(type.file, list)) || type;
}

/** CK's own sharding: a `.in` template whose lists are filtered by modulo, one explicit instantiation per file. */
export const moduloFormat: FileFormat = {
	name: 'modulo',
	standIn: 'dispatcher',
	canDropInstances: true,
	hasEvenCosts: true,
	covers: coversShard,
	inPlace: 'modulo',
	matches: (file, text) =>
		file.endsWith('.in') && text.includes(moduloFilter) && instancesName(text) !== undefined,
	pieceName: (_file, text) => `${instancesName(text)}.cpp`,
	fallback(compiledFiles) {
		const file = compiledFiles.find(isCaller)!;
		return {
			file,
			replacements: [
				['extern template', 'template'],
				[`"${basename(configuredCopy(file))}"`, `"${configuredCopy(file)}"`],
			],
		};
	},

	read(path, context) {
		const {tree, compiledFiles} = context;
		const caller = compiledFiles.find(isCaller);
		const file = tree.scan(caller ? configuredCopy(caller) : path);
		const scanned = readTupleFile(file, {path, allowsTemplates: true, unwrap}, context);
		if (!scanned) return undefined;
		const callerText = caller && tree.scan(caller).code;
		const shards = callerText
			? callerText.match(/\bextern\s+template\b/g)?.length
			: findShardingCall(path, tree)?.shards;
		if (!shards || shards > maximumShards) {
			throw new NotUnderstood(
				path,
				1,
				`no ${shardingFunction} call gives this template a NUM_SHARDS from 1 to ${maximumShards}`,
			);
		}

		const source = tupleSource(path, moduloFormat, scanned);
		return {
			...source,
			pieces: splitByModulo(source.instances, shards),
			// The project's own caller stays, so instances register in the order that its build gives them.
			renderStandIn: renderContext =>
				source.renderStandIn(renderContext) +
				(callerText ?? '')
					.replace(/^[ \t]*#[ \t]*include.*\.inc".*$/m, '')
					.replaceAll(/\bextern\s+template\b/g, 'template'),
		};
	},
};
