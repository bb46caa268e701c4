declare module 'cosmiconfig/dist/ExplorerSync.js' {
	import type {OptionsSync, PublicExplorerSync} from 'cosmiconfig';

	export const ExplorerSync: new (
		options: Pick<OptionsSync, 'searchPlaces' | 'loaders' | 'transform'>,
	) => PublicExplorerSync;
}
