/** One row at one call site, or one statement. Every key is a hash of content, so it survives edits elsewhere. */
export type Instance = {
	/** The site, then the group. Equal for a row repeated in one call: registered twice, built once. */
	id: string;
	/** Instances of one group share most of their template instantiations. */
	group: string;
	/** The call site. */
	site: string;
	/** The template that the row names. */
	kernel: string;
	list: string;
	text: string;
	/** What the call site adds to the row, such as the list's arguments. */
	context: string;
	file: string;
	line: number;
	/** The position among the active rows of its call. */
	index: number;
	/** False where an `#if` removes it from this build. It is still generated, under that `#if`. */
	isActive: boolean;
};
