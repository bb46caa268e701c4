import type {ReactElement, ReactNode} from 'react';
import type {Answers} from '../hooks/use-choices.ts';
import {useKeys} from '../hooks/use-keys.ts';
import type {Handlers} from '../keys.ts';
import {useSession} from '../session.ts';
import {Area, type Size, useSize} from './area.tsx';
import {Footer} from './footer.tsx';
import {Header} from './header.tsx';
import {PromptLine} from './prompt-line.tsx';
import {StatusLine} from './status-line.tsx';

type Props = {
	readonly handlers?: Handlers;
	readonly answers?: Answers;
	/** About what the cursor is on. It shows while there is nothing more pressing to say. */
	readonly note?: string;
	readonly children: ReactNode;
};

/** The header, the status line and the footer. */
const frameRows = 3;

/** For a screen, the room inside its `<Frame>`. */
export function useBodySize(): Size {
	const {width, height} = useSize();
	return {width, height: height - frameRows};
}

/** What every screen has around it, and its keys. */
export function Frame({handlers = {}, answers = {}, note, children}: Props): ReactElement {
	const {prompt, preview} = useSession().state;
	useKeys(handlers);
	return (
		<>
			<Header planning={preview.planning} />
			<Area {...useBodySize()}>{children}</Area>
			{prompt ? (
				<PromptLine prompt={prompt} onAnswer={answers[prompt.question]} />
			) : (
				<StatusLine note={note} />
			)}
			<Footer handlers={handlers} />
		</>
	);
}
