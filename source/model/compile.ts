export type Language = 'hip' | 'cuda' | 'c++';

/** A compile command without its input, its output and the other words that name its object. */
export type Flags = {
	/** Equal for compiles that may share a shard. Response files are expanded. */
	text: string;
	directory: string;
	/** The compiler, then its arguments. */
	words: string[];
	language: Language;
	isNvcc: boolean;
	isClang: boolean;
	/** As the command names them, so one may be a shorthand such as `all-major`. */
	architectures: string[];
	devicePasses: number;
	/** How many device passes run at once. */
	threads: number;
	optimization: string;
	/** The year of the C++ standard, such as 2017. */
	standard: number;
	/** From -iquote and -I, in the order of search. */
	includeDirectories: string[];
	/** From -isystem and -idirafter, which are searched after those. */
	systemIncludeDirectories: string[];
	/** Each of those directories as the command spells it, by its real path. */
	spelledDirectories: ReadonlyMap<string, string>;
	/** Files read before the source: from -include and -imacros, and precompiled headers' sources. */
	forcedIncludes: string[];
	definitions: ReadonlyMap<string, string>;
};

export type CompileCommand = {
	file: string;
	/** The source as the command names it, which is what `__FILE__` gives. */
	spelledFile: string;
	/** The object, as ninja names it. */
	output: string;
	target: string;
	flags: Flags;
	/** The response file that says where this object's C++20 modules are. The build writes it. */
	moduleMap?: string;
};

/** What a compile's cost depends on, besides its content. */
export type Toolchain = {
	/** Equal on every machine with this compiler and optimisation level. */
	key: string;
	language: Language;
	devicePasses: number;
	threads: number;
};
