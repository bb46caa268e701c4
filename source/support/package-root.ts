import path from 'node:path';
import {fileURLToPath} from 'node:url';

/** This file lies two levels down both as source and in the bundle, whose chunks are in dist/chunks. */
export const packageRoot = path.resolve(fileURLToPath(import.meta.url), '../../..');
