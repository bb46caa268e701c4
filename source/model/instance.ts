/** One row at one call, or one statement. Keys are hashes of content, and survive other edits. */
export type Instance = {
	/** Equal for rows of one call that are built together, such as a row that is repeated. */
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
	/** Its position in the list is not known, so it can be turned off only with all of its call. */
	dropsWithSite?: boolean;
	/** A statement whose arguments come from a list, which is then its group. */
	hasListedArguments?: boolean;
};
