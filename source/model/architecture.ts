/** Stands for every architecture that has no entry of its own. Users write it as `generic`. */
export const anyArchitecture = 'generic';

/** `gfx90a:xnack+` and `90a-real` without what follows the processor's name. */
export const processorOf = (arch: string): string =>
	/^\d+/.exec(arch)?.[0] ?? arch.replace(/:.*/, '');
