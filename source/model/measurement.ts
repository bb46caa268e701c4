/** One compile, as seen in /proc. Watching from outside changes no command line, so profiling recompiles nothing. */
export type Sampled = {
	output: string;
	/** Seconds since sampling began. */
	firstSeen: number;
	cpuSeconds: number;
	peakBytes: number;
	/** By `host` or architecture. */
	passes: Record<string, {seconds: number; peakBytes: number}>;
	/** False for a cache hit, or a compile that ran on a server. */
	didCompile: boolean;
	/** Whether its host pass skipped the bodies of kernels. */
	isLean?: boolean;
};

export type Failure = {output: string; message: string};

export type TraceTotals = {
	frontEndSeconds: number;
	backEndSeconds: number;
	/** Self time, by template name without its arguments. */
	templates: Record<string, number>;
	unreadable: number;
};

export type Trace = Omit<TraceTotals, 'unreadable'> & {
	/** Instantiation time under each instance's tag, in the order in which the compiler met them. */
	tagged: Map<number, number>;
};

/** In milliseconds. */
export const samplingInterval = 100;
