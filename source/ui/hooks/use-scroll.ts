import {useMemo} from 'react';
import type {Size} from '../components/area.tsx';
import {usePanelInside} from '../components/panel.tsx';
import {type Wrapped, wrap} from '../components/paragraphs.tsx';
import type {Handlers} from '../keys.ts';
import type {Paragraph} from '../text/paragraphs.ts';
import {useCursor} from './use-cursor.ts';

export type Scroll = {
	shown: Wrapped & {first: number};
	/** Set where the text is longer than its panel. */
	position: string | undefined;
	handlers: Handlers;
};

/** Text that scrolls in a panel of this size. */
export function useScroll(content: Paragraph[], panel: Size): Scroll {
	const {width, height} = usePanelInside(panel);
	const wrapped = useMemo(() => wrap(content, width), [content, width]);
	const {length} = wrapped.lines;
	const {index: first, handlers} = useCursor(length - height + 1, height - 1);
	const position = length > height ? `↑↓ ${first + height}/${length}` : undefined;
	return {shown: {...wrapped, first}, position, handlers};
}
