import {displayPath} from '../support/files.ts';
import type {Instance} from './types.ts';

export const describeInstance = ({list, index, context, text}: Instance): string =>
	`${list}${context} row ${index + 1}: ${text}`;

export const placeOf = (root: string, {file, line}: {file: string; line: number}): string =>
	`${displayPath(root, file)}:${line}`;
