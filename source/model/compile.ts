export type Language = 'hip' | 'cuda' | 'c++';

/** A compile command without its input and output. */
export type Flags = {
	text: string;
	directory: string;
	/** The compiler, then its arguments. */
	words: string[];
	language: Language;
	isNvcc: boolean;
	architectures: string[];
	/** How many device passes run at once. */
	threads: number;
	optimization: string;
	includeDirectories: string[];
	definitions: ReadonlyMap<string, string>;
};

export type CompileCommand = {
	file: string;
	/** The object, as ninja names it. */
	output: string;
	target: string;
	flags: Flags;
};

/** What a compile's cost depends on, besides its content. */
export type Toolchain = {
	/** Equal on every machine with this compiler and optimisation level. */
	key: string;
	language: Language;
	devicePasses: number;
	threads: number;
};
