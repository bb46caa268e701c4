/** One compile, as seen in /proc. Watching from outside changes no command line. */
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

/** Only ninja 1.13 and later give the exit code. The message's last line is the command. */
export type Failure = {output: string; message: string; exitCode?: number};

export type TraceTotals = {
	frontEndSeconds: number;
	backEndSeconds: number;
	/** Self time, by template name without its arguments. */
	templates: Record<string, number>;
	/** The same, with the time of all that each template instantiates. */
	inclusive?: Record<string, number>;
	unreadable: number;
};

export type Trace = Omit<TraceTotals, 'unreadable'> & {
	/** Instantiation time under each instance's tag, in the order in which the compiler met them. */
	tagged: Map<number, number>;
};

/** In milliseconds. */
export const samplingInterval = 100;
