import type {Instance} from '../model/instance.ts';
import {displayPath} from '../support/files.ts';

export const describeInstance = ({list, index, context, text}: Instance): string =>
	`${list}${context} row ${index + 1}: ${text}`;

export const placeOf = (root: string, {file, line}: {file: string; line: number}): string =>
	`${displayPath(root, file)}:${line}`;
