// cosmiconfig's own entry point first runs any .config/config.js in the working directory.
import {ExplorerSync} from 'cosmiconfig/dist/ExplorerSync.js';
import {isMap, isNode, isScalar, LineCounter, parseDocument} from 'yaml';
import {UserError} from '../../support/errors.ts';
import {statOf} from '../../support/files.ts';
import type {DeclaredList} from './declared-schema.ts';
import {configExtensions} from './places.ts';
import {type Config, configSchema} from './schema.ts';

export type ConfigFile = {config: Config; lists: DeclaredList[]};

const maximumConfigBytes = 2 ** 20;

/** YAML holds JSON, so one parser reads both and knows every value's line. Nothing is ever executed. */
function parseConfig(file: string, text: string): ConfigFile {
	const lineCounter = new LineCounter();
	// YAML forbids tabs as indentation, but editors insert them, and text pasted from a page has no-break spaces.
	const plain = text
		.replaceAll(/\r\n?/g, '\n')
		.replaceAll('\u00A0', ' ')
		.replaceAll(/^\t+/gm, tabs => '    '.repeat(tabs.length));
	const document = parseDocument(plain, {lineCounter, prettyErrors: false});
	const [syntaxError] = document.errors;
	if (syntaxError) {
		throw new UserError(
			`${file}:${lineCounter.linePos(syntaxError.pos[0]).line}: ${syntaxError.message}.`,
			'Fix the syntax on that line. Text that starts with * needs quotes.',
		);
	}
	const lineOf = (keys: PropertyKey[]): number => {
		const parent = document.getIn(keys.slice(0, -1), true);
		const node = isMap(parent)
			? parent.items.find(pair => isScalar(pair.key) && pair.key.value === keys.at(-1))?.key
			: document.getIn(keys, true);
		if (isNode(node)) return lineCounter.linePos(node.range?.[0] ?? 0).line;
		return keys.length > 1 ? lineOf(keys.slice(0, -1)) : 1;
	};

	let data: unknown;
	try {
		data = document.toJS({reviver: (_key, value) => value ?? undefined});
	} catch (error) {
		throw new UserError(
			`${file}: ${(error as Error).message}.`,
			'Text that starts with * needs quotes.',
		);
	}
	const result = configSchema.safeParse(data ?? {});
	if (result.success) {
		const lists = Object.entries(result.data.lists ?? {}).map(([name, list]) => ({
			...list,
			name,
			file,
			line: lineOf(['lists', name]),
			ruleLines: list.overrides.map((_, index) => lineOf(['lists', name, 'overrides', index])),
		}));
		return {config: result.data, lists};
	}
	const issue = result.error.issues[0]!;
	if (issue.code !== 'unrecognized_keys') {
		throw new UserError(
			`${file}:${lineOf(issue.path)}: bad value for ${issue.path.join('.') || 'the config'}.`,
			issue.message,
		);
	}
	const keys = [...issue.path, issue.keys[0]!];
	const options =
		keys.length === 1
			? ` The options are: ${Object.keys(configSchema.shape).slice(1).join(', ')}.`
			: '';
	throw new UserError(
		`${file}:${lineOf(keys)}: there is no option ${keys.join('.')}.`,
		`Remove it, or check its spelling.${options}`,
	);
}

const loaders = Object.fromEntries(
	[...configExtensions, 'noExt'].map(extension => [extension, parseConfig]),
);

export function loadConfigFile(file: string): ConfigFile {
	if ((statOf(file)?.size ?? 0) > maximumConfigBytes)
		throw new UserError(`${file} is larger than the limit of 1 MB.`, 'Check that it is a config.');
	const explorer = new ExplorerSync({searchPlaces: [], loaders, transform: result => result});
	return (explorer.load(file)?.config as ConfigFile | undefined) ?? {config: {}, lists: []};
}
