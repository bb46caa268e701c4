import type {TextProps} from 'ink';

// Ink does not honour NO_COLOR. Weight is not colour, so it stays.
const hasColor = !process.env['NO_COLOR'];

const colored = (color: string): TextProps => (hasColor ? {color} : {});

/** Props for `<Text>`, by what the text means. */
export const tones = {
	plain: {},
	strong: {bold: true},
	subdued: {dimColor: true},
	selected: {inverse: true},
	accent: colored('cyan'),
	original: colored('magenta'),
	memory: {...colored('blue'), dimColor: !hasColor},
	good: colored('green'),
	warning: colored('yellow'),
	bad: colored('red'),
} satisfies Record<string, TextProps>;

export type Tone = keyof typeof tones;
