import {moduloFormat} from './modulo/format.ts';
import {statementsFormat} from './statements/format.ts';
import {tupleFormat} from './tuple/format.ts';
import type {Format} from './types.ts';

/** The first format that matches a file reads it. */
export const formats: Format[] = [moduloFormat, tupleFormat, statementsFormat];

export const mayHoldLists = (file: string): boolean => /\.(?:cpp|cc|cxx|cu|hip|in)$/.test(file);
