/** Errors to expect, as standard deviations of the logarithm of a time. */
export const doubts = {
	/** The same compile, run again. */
	measured: 0.06,
	/** The same compile, with the lean host pass where it ran without, or the other way round. */
	converted: 0.12,
	/** What no fit removes: compiles are not quite sums. */
	model: 0.1,
	/** A family that was timed, where the fit's own doubt is not known. */
	fitted: 0.2,
	/** The same template was timed in other files. */
	similar: 0.4,
	guessed: 0.6,
	/** A statement or a file can stand for any amount of work. */
	wild: 0.85,
};

/** A smaller share than this is noise, and does not pay for losing a compiler cache's entries. */
export const worthwhileGain = 0.03;

/** Equal for the same instances in any order. */
export function fingerprintOf(ids: string[]): string {
	let total = 0;
	for (const id of ids) total += hash(id);
	return `${ids.length}:${total.toString(36)}`;
}

/** FNV-1a with a last mix, so that sums of similar ids differ. A digest takes ten times as long. */
function hash(text: string): number {
	let state = 0x81_1c_9d_c5;
	for (let index = 0; index < text.length; index++) {
		state = Math.imul(state ^ text.charCodeAt(index), 0x01_00_01_93);
	}
	state = Math.imul(state ^ (state >>> 15), 0x85_eb_ca_6b);
	return (state ^ (state >>> 13)) >>> 0;
}
