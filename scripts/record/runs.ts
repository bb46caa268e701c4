export type Style = {color?: string; isBold?: boolean; isDim?: boolean; isInverse?: boolean};

/** Text of one style, and the column where it starts. */
export type Run = {text: string; column: number; style: Style};

/** What each of the terminal's style codes changes. */
const changes: Record<number, Style> = {
	0: {color: undefined, isBold: false, isDim: false, isInverse: false},
	1: {isBold: true},
	2: {isDim: true},
	7: {isInverse: true},
	22: {isBold: false, isDim: false},
	27: {isInverse: false},
	31: {color: '#ef6b73'},
	32: {color: '#8fd18a'},
	33: {color: '#e8c274'},
	34: {color: '#6c8fe0'},
	35: {color: '#c792ea'},
	36: {color: '#5fc4d8'},
	39: {color: undefined},
};

/** The runs of each line of a captured screen. A style lasts from one line into the next. */
export function readRuns(screen: string): Run[][] {
	let style: Style = {};
	return screen.split('\n').map(line => {
		const runs: Run[] = [];
		let column = 0;
		for (const [text, codes] of line.matchAll(/\x1B\[([\d;]*)m|[^\x1B]+/g)) {
			if (codes === undefined) {
				runs.push({text, column, style});
				column += text.length;
			} else {
				style = Object.assign({}, style, ...codes.split(';').map(code => changes[Number(code)]));
			}
		}
		return runs;
	});
}
