import type {Handler} from './options.ts';
export const open: Handler = () => {
	throw new Error('unfinished');
};
