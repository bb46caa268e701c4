import {createContext, type Dispatch, use} from 'react';
import type {Complain} from './hooks/use-complain.ts';
import type {Tasks} from './hooks/use-tasks.ts';
import type {Action} from './reducer.ts';
import type {State} from './state.ts';

export type Session = {state: State; dispatch: Dispatch<Action>; tasks: Tasks; complain: Complain};

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
	const session = use(SessionContext);
	if (!session) throw new Error('A screen must be drawn inside <App>.');
	return session;
}
