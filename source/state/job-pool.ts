import * as z from 'zod';

/** Set where running every compile at once would exceed the memory budget. */
export const jobPoolSchema = z.object({depth: z.number(), targets: z.array(z.string())});

export type JobPool = z.infer<typeof jobPoolSchema>;

/** The arguments of `shard_tui_job_pool` in the hook. */
export const jobPoolArguments = ({depth, targets}: JobPool): string[] => [
	String(depth),
	...targets,
];
