import type {Source} from '../lists/types.ts';
import type {Toolchain} from '../model/compile.ts';

/** The keys of a cost table. */
export const familyKey = ({prologue}: Pick<Source, 'prologue'>, {key}: Toolchain): string =>
	`${key} ${prologue}`;

export const fileKey = (name: string, {key}: Toolchain): string => `${key}\t${name}`;

export const standInName = (name: string): string => `stand-in:${name}`;

/** Stands for the stand-ins that were not timed. */
export const anyStandInName = standInName('');

export const emptyShardName = 'empty:';
