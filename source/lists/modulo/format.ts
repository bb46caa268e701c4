import {basename} from 'node:path';
import type {Instance} from '../../model/instance.ts';
import {range} from '../../support/collections.ts';
import {anchorIncludes, copyWithLines, spellingOf} from '../relocate.ts';
import {NotUnderstood, type Span} from '../scanner/code.ts';
import type {CppFile} from '../scanner/cpp-file.ts';
import {tupleSource} from '../tuple/format.ts';
import {readTupleFile} from '../tuple/reader.ts';
import {coversShard} from '../tuple/shard.ts';
import {parseTypeName, type TypeName} from '../tuple/type-names.ts';
import type {FileFormat, ReadContext, Source} from '../types.ts';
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

/** A project's own sharding: a `.in` template, compiled once for each remainder of its rows. */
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
		const file = compiledFiles.find(isCaller);
		if (!file) throw new Error('A modulo template was read without the file that calls its pieces');
		const copy = configuredCopy(file);
		return {
			file,
			replacements: [
				['extern template', 'template'],
				[`"${basename(copy)}"`, `"${copy}"`],
			],
		};
	},
	read: readTemplate,
};

function readTemplate(path: string, context: ReadContext): Source | undefined {
	const {tree, compiledFiles} = context;
	const callerPath = compiledFiles.find(isCaller);
	if (!callerPath && compiledFiles.length > 0) {
		throw new NotUnderstood(path, 1, 'the build does not compile the file that calls its pieces');
	}
	const file = tree.scan(callerPath ? configuredCopy(callerPath) : path);
	const scanned = readTupleFile(file, {path, allowsTemplates: true, unwrap}, context);
	if (!scanned) return undefined;
	const caller = callerPath ? tree.scan(callerPath) : undefined;
	const shards = caller ? findExterns(caller).length : findShardingCall(path, tree)?.shards;
	if (!shards || shards > maximumShards) {
		const wanted = `a NUM_SHARDS from 1 to ${maximumShards}`;
		throw new NotUnderstood(path, 1, `no ${shardingFunction} call gives this template ${wanted}`);
	}

	const source = tupleSource(path, moduloFormat, scanned);
	const calling = (): string => (caller ? renderCaller(caller, context) : '');
	return {
		...source,
		pieces: splitByModulo(source.instances, shards),
		renderStandIn: renderContext => source.renderStandIn(renderContext) + calling(),
	};
}

const findExterns = ({bare}: CppFile): Span[] =>
	Array.from(bare.matchAll(/\bextern(?=\s+template\b)/g), ({index}) => ({
		start: index,
		end: index + 'extern'.length,
	}));

/** The project's own caller stays, so instances register in the order that its build gives them. */
function renderCaller(caller: CppFile, {tree, commands}: ReadContext): string {
	const spelledPath = spellingOf(caller.path, commands);
	const ofTemplate = caller.directives.filter(
		({keyword, rest}) => keyword === 'include' && rest.endsWith('.inc"'),
	);
	const removals = [...ofTemplate, ...findExterns(caller)].map(span => ({...span, text: ''}));
	const includes = anchorIncludes(caller, tree, spelledPath);
	return copyWithLines(caller, [...removals, ...includes], spelledPath);
}
