import {type Command, InvalidArgumentError, Option} from 'commander';
import {type Strategy, strategies} from '../model/choices.ts';
import type {Precision} from '../model/precision.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {
	parseArchitectures,
	parseCount,
	parseList,
	parsePrecisions,
	parseSize,
} from '../project/config/values.ts';

type Shards = {total?: number; lists?: Record<string, number>};

export type CommonOptions = {
	source?: string;
	build?: string;
	preset?: string[];
	json?: boolean;
	only?: string[];
	jobs?: number | 'auto';
	memory?: number | 'auto';
	shards?: Shards;
	strategy?: Strategy;
	arch?: string[];
	precision?: Precision[];
	genericOnly?: boolean;
	generic?: string[];
	keepNearest?: boolean;
	lean?: boolean;
	set?: string[];
	rebalance?: boolean;
};

/** A command returns its exit code, or nothing for success. `signal` fires on Ctrl-C. */
export type Handler<Options = object> = (
	options: CommonOptions & Options,
	operands: string[],
	signal: AbortSignal,
) => Promise<number | void> | number | void;

export const asArgument =
	<Value>(parse: (text: string, previous: Value | undefined) => Value) =>
	(text: string, previous: Value | undefined): Value => {
		try {
			return parse(text, previous);
		} catch (error) {
			throw new InvalidArgumentError((error as Error).message);
		}
	};

const orAuto = (parse: (text: string) => number) =>
	asArgument<number | 'auto'>(text => (text.toLowerCase() === 'auto' ? 'auto' : parse(text)));

const repeatable = <Value>(parse: (text: string) => Value[]) =>
	asArgument<Value[]>((text, previous = []) => [...previous, ...parse(text)]);

/** Entries such as `8`, `tiles=2` or `auto`, added to those of an earlier `--shards`. */
function parseShards(text: string, previous: Shards = {}): Shards {
	const shards = {...previous};
	for (const entry of text.split(/[,;]/)) {
		const equals = entry.lastIndexOf('=');
		const list = entry.slice(0, Math.max(0, equals)).trim();
		const count = entry.slice(equals + 1).trim();
		if (count.toLowerCase() === 'auto') continue;
		if (list) shards.lists = {...shards.lists, [list]: parseCount(count)};
		else shards.total = parseCount(count);
	}
	return shards;
}

export function addCommonOptions(program: Command): Command {
	return program
		.option('-C, --source <dir>', 'the source directory')
		.option('-B, --build <dir>', 'the build directory')
		.option(
			'--preset <name>',
			'apply a preset (repeatable; none takes them back)',
			repeatable(text => parseList(text).filter(name => name !== 'none')),
		)
		.option('--json', 'print one JSON document')
		.option(
			'--only <glob>',
			"the source files to work on (repeatable; '**' for all)",
			repeatable(text => [text]),
		)
		.option('-j, --jobs <n>', 'compiles at a time, or auto', orAuto(parseCount))
		.option('--memory <size>', 'the memory budget, such as 64G, or auto', orAuto(parseSize))
		.option(
			'--shards <n | list=n>',
			'in total under balanced, per file under modulo, for a list or precision, or auto',
			asArgument(parseShards),
		)
		.addOption(
			new Option('--strategy <name>', 'how instances are spread over shards').choices(strategies),
		)
		.option(
			'--arch <list>',
			"architectures to build for, or all for the project's own",
			repeatable(parseArchitectures),
		)
		.option('--precision <list>', 'precisions to keep, or all', repeatable(parsePrecisions))
		.option('--generic-only', 'keep one generic instance of each call')
		.option('--no-generic-only', 'keep every instance again')
		.option(
			'--generic <glob>',
			'the same, for some lists, targets or precisions',
			repeatable(parseList),
		)
		.option('--keep-nearest', 'where a call has no generic row, keep only the nearest to one')
		.option('--no-keep-nearest', 'keep every row of such a call again')
		.option('--lean', "skip kernel bodies in clang's host pass (the default)")
		.option('--no-lean', 'compile the host pass as the project does')
		.option(
			'--set <change>',
			"change grid cells: 'list/key/arch/precision name=value', on or off; none takes all back",
			repeatable(text => (text === 'none' ? [] : [parseCellChange(text).text])),
		)
		.option('--rebalance', 'plan afresh, even if built shards must recompile');
}
