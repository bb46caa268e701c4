import path from 'node:path';
import {fileURLToPath} from 'node:url';

/** This file lies two levels down, both in source/support and bundled into dist/chunks. */
export const packageRoot = path.resolve(fileURLToPath(import.meta.url), '../../..');
