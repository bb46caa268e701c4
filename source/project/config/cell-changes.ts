import {generic, processorOf} from '../../model/architecture.ts';
import {parseArchitectures, parsePrecisions} from './values.ts';

/** One `--set`: `list/key/arch/precision`, then `name=value` pairs, `on` or `off`. An absent part was `*`. */
export type CellChange = {
	text: string;
	list: string;
	key: string | undefined;
	arch: string;
	precision: string | undefined;
	isOn: boolean | undefined;
	values: Record<string, string>;
};

export const parseCellArchitecture = (text: string | number): string =>
	/^(?:gfx_)?generic$/i.test(String(text))
		? generic
		: processorOf(parseArchitectures(text)[0] ?? generic);

export function parseCellChange(text: string): CellChange {
	const match = /^([^/\s]+)\/([^/]+)\/([^/\s]+)\/([^/\s]+)\s+(on$|off$|\w+=.*)/s.exec(text.trim());
	if (!match)
		throw new RangeError(
			`Expected list/key/arch/precision, then on, off or name=value, got ${text}.`,
		);
	const [, list = '', key, arch = '', precision = '', settings = ''] = match;
	const pairs = settings
		.split(/\s+(?=\w+=)/)
		.flatMap(pair => (pair.includes('=') ? [pair.split(/=(.*)/s, 2)] : []));
	return {
		text,
		list,
		key: key === '*' ? undefined : key,
		arch: parseCellArchitecture(arch),
		precision: precision === '*' ? undefined : parsePrecisions(precision)[0],
		isOn: pairs.length > 0 ? undefined : settings === 'on',
		values: Object.fromEntries(pairs),
	};
}
