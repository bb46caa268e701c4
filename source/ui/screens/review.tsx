import type {ReactElement} from 'react';
import {useSession} from '../session.ts';
import type {Operation, Page} from '../state.ts';
import {PageScreen} from './page.tsx';

type Props = Readonly<Page> & {readonly operation: Operation};

/** Shows a change before it is made. */
export function ReviewScreen({title, content, operation}: Props): ReactElement {
	const {dispatch, tasks} = useSession();
	const confirm = (): void => {
		dispatch({type: 'back'});
		tasks.confirm(operation);
	};
	return <PageScreen title={title} content={content} handlers={{confirm}} />;
}
