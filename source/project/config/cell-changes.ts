import {anyArchitecture, processorOf} from '../../model/architecture.ts';
import type {Precision} from '../../model/precision.ts';
import {parseArchitecture, parsePrecisions} from './values.ts';

/** One `--set`. A key or precision that is undefined was `*`. */
export type CellChange = {
	text: string;
	list: string;
	key: string | undefined;
	arch: string;
	precision: Precision | undefined;
	isOn: boolean | undefined;
	values: Record<string, string>;
};

const changePattern = /^([^/\s]+)\/([^/]+)\/([^/\s]+)\/([^/\s]+)\s+(on$|off$|\w+=.*)/s;

/** Reads `list/key/arch/precision`, followed by `name=value` pairs, `on` or `off`. */
export function parseCellChange(text: string): CellChange {
	const [, list, key, arch, precision, settings] = changePattern.exec(text.trim()) ?? [];
	if (!list || !key || !arch || !precision || !settings) {
		throw new RangeError(
			`Expected list/key/arch/precision, then on, off or name=value, got ${text}.`,
		);
	}
	const isSwitch = settings === 'on' || settings === 'off';
	return {
		text,
		list,
		key: key === '*' ? undefined : key,
		arch: parseCellArchitecture(arch),
		precision: precision === '*' ? undefined : parsePrecisions(precision)[0],
		isOn: isSwitch ? settings === 'on' : undefined,
		values: isSwitch ? {} : parsePairs(settings),
	};
}

export const parseCellArchitecture = (text: string): string =>
	/^(?:gfx_)?generic$/i.test(text) ? anyArchitecture : processorOf(parseArchitecture(text));

/** A value runs up to the next name, so it may hold spaces and equals signs. */
const parsePairs = (settings: string): Record<string, string> =>
	Object.fromEntries(settings.split(/\s+(?=\w+=)/).map(pair => pair.split(/=(.*)/s, 2)));
