import type {Handler} from './options.ts';
export const writeInPlace: Handler = () => {
	throw new Error('unfinished');
};
