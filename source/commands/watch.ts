import type {Handler} from './options.ts';
export const watch: Handler = () => {
	throw new Error('unfinished');
};
