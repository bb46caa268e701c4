import {stripVTControlCharacters} from 'node:util';
import stringWidth, {type Options} from 'string-width';

/** Whether each character fills one cell, as all that the screens draw themselves do. */
export const isNarrow = (text: string): boolean => !/[^ -~·×…‹›←-↓─-▟⣀-⣿]/.test(text);

/** As `string-width`, which is slow on any text beyond ASCII, since it looks at each grapheme. */
export default function widthOf(text: string, options?: Options): number {
	if (isNarrow(text)) return text.length;
	const plain = stripVTControlCharacters(text);
	return isNarrow(plain) ? plain.length : stringWidth(text, options);
}
