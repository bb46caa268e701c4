import * as z from 'zod';

/* What a reading of a source has decided. It is small, and is cached in place of the expansion. */

const piece = z.object({
	/** `once` stays in the stand-in, and an `instance` goes to one shard. */
	role: z.enum(['shared', 'once', 'instance']),
	/** The expanded text. It is left out where the block's written text always serves. */
	text: z.string(),
	/** What a shard that lacks it has in its place. */
	inOtherShards: z.string(),
	inStandIn: z.string(),
	/** For an instance: its text without a body, the template's name, and its arguments. */
	head: z.string(),
	name: z.string(),
	templateArguments: z.string(),
});

/** The fragments from `first` to `last`, which are not the same in every generated file. */
const block = z.object({first: z.number(), last: z.number(), pieces: z.array(piece)});

const layout = z.object({
	blocks: z.array(block),
	/** Fragments that only close namespaces, and so mean the same on any line. */
	closers: z.array(z.number()),
	/** Besides instances, there is nothing that a second source could not share. */
	isShareable: z.boolean(),
});

const refusal = z.object({fragment: z.number(), reason: z.string(), fix: z.string().optional()});

export const verdictSchema = z.union([z.object({layout}), z.object({refusal})]);

export type Piece = z.infer<typeof piece>;
export type Block = z.infer<typeof block>;
export type Layout = z.infer<typeof layout>;
export type Verdict = z.infer<typeof verdictSchema>;

/** Thrown while a layout is worked out, to leave the source whole. */
export class Refusal extends Error {
	readonly fragment: number;
	readonly fix: string | undefined;

	constructor(fragment: number, reason: string, fix?: string) {
		super(reason);
		this.fragment = fragment;
		this.fix = fix;
	}
}

export function verdictOf(findLayout: () => Layout): Verdict {
	try {
		return {layout: findLayout()};
	} catch (error) {
		if (!(error instanceof Refusal)) throw error;
		return {refusal: {fragment: error.fragment, reason: error.message, fix: error.fix}};
	}
}

export const hasRole = ({pieces}: Pick<Block, 'pieces'>, role: Piece['role']): boolean =>
	pieces.some(candidate => candidate.role === role);
