import type {ReactElement} from 'react';
import {Frame, useBodySize} from '../components/frame.tsx';
import {Panel} from '../components/panel.tsx';
import {WrappedLines} from '../components/paragraphs.tsx';
import {useScroll} from '../hooks/use-scroll.ts';
import type {Handlers} from '../keys.ts';
import type {Page} from '../state.ts';

type Props = Readonly<Page> & {readonly handlers?: Handlers};

/** Text to scroll through. */
export function PageScreen({title, content, handlers}: Props): ReactElement {
	const scroll = useScroll(content, useBodySize());
	return (
		<Frame handlers={{...scroll.handlers, ...handlers}}>
			<Panel title={title} aside={scroll.position}>
				<WrappedLines {...scroll.shown} />
			</Panel>
		</Frame>
	);
}
