/** The values of an option under any of its names: `-I a`, `-Ia` or `--name=a`. */
export function optionValues(words: readonly string[], ...names: string[]): string[] {
	return words.flatMap((word, index) => {
		const name = names.find(candidate => word.startsWith(candidate));
		if (name === undefined) return [];
		if (word === name) return words[index + 1] ?? [];
		const rest = word.slice(name.length);
		if (rest.startsWith('=')) return rest.slice(1);
		// `--name-more` is another option.
		return name.startsWith('--') ? [] : rest;
	});
}
