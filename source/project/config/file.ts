// cosmiconfig's own entry point first runs any .config/config.js in the working directory.
import {ExplorerSync} from 'cosmiconfig/dist/ExplorerSync.js';
import {isMap, isNode, isScalar, LineCounter, parseDocument} from 'yaml';
import type * as z from 'zod';
import {UserError} from '../../support/errors.ts';
import {statOf} from '../../support/files.ts';
import type {DeclaredList} from './declared-schema.ts';
import {configExtensions} from './places.ts';
import {type Config, configSchema} from './schema.ts';

export type ConfigFile = {config: Config; lists: DeclaredList[]};

/** The data of a file, and the line of the value that some keys lead to. */
type Parsed = {data: unknown; lineOf: (keys: PropertyKey[]) => number};

const maximumConfigBytes = 2 ** 20;

export function loadConfigFile(file: string): ConfigFile {
	if ((statOf(file)?.size ?? 0) > maximumConfigBytes)
		throw new UserError(`${file} is larger than the limit of 1 MB.`, 'Check that it is a config.');
	const loaders = Object.fromEntries(
		[...configExtensions, 'noExt'].map(extension => [extension, parseConfig]),
	);
	const explorer = new ExplorerSync({searchPlaces: [], loaders, transform: result => result});
	return explorer.load(file)?.config ?? {config: {}, lists: []};
}

function parseConfig(file: string, text: string): ConfigFile {
	const {data, lineOf} = parseYaml(file, text);
	const result = configSchema.safeParse(data ?? {});
	if (!result.success) throw explainIssue(file, result.error.issues, lineOf);

	const lists = Object.entries(result.data.lists ?? {}).map(([name, list]) => ({
		...list,
		name,
		file,
		line: lineOf(['lists', name]),
		ruleLines: list.overrides.map((_, index) => lineOf(['lists', name, 'overrides', index])),
	}));
	return {config: result.data, lists};
}

/** YAML holds JSON, so one parser reads both and knows every value's line. Nothing is executed. */
function parseYaml(file: string, text: string): Parsed {
	const lineCounter = new LineCounter();
	const document = parseDocument(withPlainSpaces(text), {lineCounter, prettyErrors: false});
	const [syntaxError] = document.errors;
	if (syntaxError) {
		throw new UserError(
			`${file}:${lineCounter.linePos(syntaxError.pos[0]).line}: ${syntaxError.message}.`,
			'Fix the syntax on that line. Text that starts with * needs quotes.',
		);
	}

	const lineOf = (keys: PropertyKey[]): number => {
		const parentKeys = keys.slice(0, -1);
		const parent = document.getIn(parentKeys, true);
		const node = isMap(parent)
			? parent.items.find(({key}) => isScalar(key) && key.value === keys.at(-1))?.key
			: document.getIn(keys, true);
		if (isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
		return parentKeys.length > 0 ? lineOf(parentKeys) : 1;
	};
	try {
		// An option with no value is one that was left out.
		return {data: document.toJS({reviver: (_key, value) => value ?? undefined}), lineOf};
	} catch (error) {
		throw new UserError(
			`${file}: ${(error as Error).message}.`,
			'Text that starts with * needs quotes.',
		);
	}
}

/** YAML forbids the tabs that editors indent with, and pasted text has no-break spaces. */
const withPlainSpaces = (text: string): string =>
	text
		.replaceAll(/\r\n?/g, '\n')
		.replaceAll('\u00A0', ' ')
		.replaceAll(/^\t+/gm, tabs => '    '.repeat(tabs.length));

function explainIssue(
	file: string,
	[issue]: z.core.$ZodIssue[],
	lineOf: Parsed['lineOf'],
): UserError {
	if (!issue) return new UserError(`${file} is not a config.`, 'Write one with: shard-tui init');
	if (issue.code !== 'unrecognized_keys') {
		const name = issue.path.join('.') || 'the config';
		return new UserError(`${file}:${lineOf(issue.path)}: bad value for ${name}.`, issue.message);
	}

	const keys = [...issue.path, ...issue.keys.slice(0, 1)];
	const known = Object.keys(configSchema.shape).filter(name => name !== '$schema');
	const options = issue.path.length === 0 ? ` The options are: ${known.join(', ')}.` : '';
	return new UserError(
		`${file}:${lineOf(keys)}: there is no option ${keys.join('.')}.`,
		`Remove it, or check its spelling.${options}`,
	);
}
