import {NotUnderstood} from './scanner/code.ts';
import type {Skipped} from './types.ts';

/** Most often, the build has yet to generate the file. */
export class MissingInclude extends NotUnderstood {
	constructor(file: string, line: number, name: string) {
		const fix = 'If the build generates that file, run shard-tui build, which does so first.';
		super(file, line, `it includes ${name}, which does not exist`, fix);
	}
}

export function skippedFor(source: string, error: NotUnderstood): Skipped {
	const {file, line, message: reason, fix} = error;
	return {
		path: source,
		file,
		line,
		reason,
		...(fix !== undefined && {fix}),
		...(error instanceof MissingInclude && {lacksInclude: true}),
	};
}
