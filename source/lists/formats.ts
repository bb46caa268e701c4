import {mergedFormat} from './merged/format.ts';
import {moduloFormat} from './modulo/format.ts';
import {rocfftFormat} from './rocfft/format.ts';
import {statementsFormat} from './statements/format.ts';
import type {TableFormat} from './tables.ts';
import {tensileFormat} from './tensile/format.ts';
import {tupleFormat} from './tuple/format.ts';
import type {FileFormat, LeftoverFormat} from './types.ts';

/** The first format that finds a list in a file reads it. */
export const formats: FileFormat[] = [moduloFormat, tupleFormat, statementsFormat];

export const leftoverFormats: LeftoverFormat[] = [mergedFormat];

export const tableFormats: TableFormat[] = [rocfftFormat, tensileFormat];

export const mayHoldLists = (file: string): boolean =>
	/\.(?:cpp|cc|cxx|c\+\+|C|cu|hip|in)$/.test(file);
