export const exitCodes = {done: 0, failed: 1, badInput: 2, interrupted: 130} as const;

/** A problem that the user can fix. It is printed without a stack. */
export class UserError extends Error {
	readonly fix: string;
	readonly exitCode: number;

	constructor(message: string, fix: string, exitCode: number = exitCodes.badInput) {
		super(message);
		this.fix = fix;
		this.exitCode = exitCode;
	}
}

export const interrupted = (): UserError =>
	new UserError('Interrupted.', 'Run the command again to carry on.', exitCodes.interrupted);

const systemFixes: Record<string, string> = {
	ENOSPC: 'Free some disk space, then run the command again.',
	EDQUOT: 'Free some disk space, then run the command again.',
	EFBIG: 'Raise the limit on file size, then run the command again.',
	EACCES: 'Check the permissions of that path.',
	EPERM: 'Check the permissions of that path.',
	EROFS: 'Use a writable build directory (-B).',
	ENOENT: 'Check that the path exists.',
	EISDIR: 'Give a file, not a directory.',
	ENOTDIR: 'Check that the path is a directory.',
};

/** The user's view of an error, or undefined for a bug. */
export function asUserError(error: unknown): UserError | undefined {
	if (error instanceof UserError) return error;
	const fix = systemFixes[(error as NodeJS.ErrnoException | undefined)?.code ?? ''];
	return fix === undefined ? undefined : new UserError((error as Error).message, fix);
}

export function describeError(error: unknown): string {
	const known = asUserError(error);
	return known
		? `${known.message}\n${known.fix}`
		: `Internal error: ${(error as Error).stack ?? String(error)}`;
}
