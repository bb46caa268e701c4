import path from 'node:path';
import {isFile} from '../../support/files.ts';

export const configName = 'shard-tui.config.yaml';
export const configExtensions = ['.yaml', '.yml', '.json'];

const names = [
	...configExtensions.map(extension => `shard-tui.config${extension}`),
	'.shard-tuirc',
	...configExtensions.map(extension => `.shard-tuirc${extension}`),
];

export const findConfigFile = (root: string): string | undefined =>
	names.map(name => path.join(root, name)).find(isFile);
