import {describeInstance, placeOf} from '../../lists/describe.ts';
import type {Instance} from '../../model/instance.ts';
import {Unreadable} from '../../objects/elf.ts';
import {exitCodes, UserError} from '../../support/errors.ts';

export type Problem = {
	kind: 'missing' | 'doubled' | 'unlisted' | 'not built' | 'out of date' | 'not linked';
	name: string;
	place?: string;
};

export const problemWith = (kind: Problem['kind'], instance: Instance, root: string): Problem => ({
	kind,
	name: describeInstance(instance),
	place: placeOf(root, instance),
});

/** An object that cannot be read must fail the check, and by its name. */
export async function reading<Result>(
	object: string,
	read: () => Promise<Result>,
): Promise<Result> {
	try {
		return await read();
	} catch (error) {
		if (!(error instanceof Unreadable)) throw error;
		throw new UserError(
			`Cannot check ${object}: ${error.message}.`,
			'Delete that object and build again.',
			exitCodes.failed,
		);
	}
}
