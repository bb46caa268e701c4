import {bindingsOn} from './keys.ts';
import type {Page, ScreenName} from './state.ts';
import {blank, heading} from './text/paragraphs.ts';

type Meanings = Record<string, string>;

const words: Meanings = {
	instance: 'one kernel of a list, such as one row of a tuple',
	shard: 'a generated file that holds some instances, and is compiled in place of your files',
};

const picture: Meanings = {
	original: "the project's own build with plain ninja; it stays the comparison after a write",
	'slots, time':
		"each line is one of ninja's job slots, and each block a compile. Where the slots do not fit, the height shows how many are busy. Blank is idle.",
	memory: 'what the compiles need together over time, and at the right the most that they may need',
	'~': 'a forecast; a figure without it was measured',
};

const gain: Meanings = {
	planned: 'the build with these shards and your choices, on the same scale',
	splitting: 'time saved by dealing the instances of long files into even shards',
	merging: 'time saved by compiling small files together, so that they share their headers',
	'lean host pass': "time saved by not instantiating kernel bodies in clang's pass for the CPU",
	'turned off': 'instances that you chose not to build; the library lacks them',
	measured: 'these very compiles were timed',
	learned: 'similar compiles were timed',
	guessed: 'nothing like them was timed yet; one build mends that',
};

const meanings: Partial<Record<ScreenName, Meanings>> = {
	planner: {
		...words,
		'█ improvable': "the row's CPU time against the dearest row's: █ can be improved, ▒ cannot",
		'CPU time': "of the row's compiles in the project's own build, and beside it as planned",
		files: "the row's compiles in the project's own build",
		'auto 4': 'the planner chose 4 shards; none means that the files stay as they are',
		'‹ 4 ›': 'you fixed the count; with "each", it holds for each file',
		'left whole': 'files that are neither split nor merged; they still count in every figure',
		'a_*_b  …': 'what the names have in common is left out; the status line has the whole name',
		'█ code ▒ headers':
			"the part of a compile's time that goes to its headers, before any instance",
		'█ ▒': 'in the picture, the compiles of the selected row, and the rest',
		...picture,
		...gain,
	},
	instances: {
		...words,
		line: 'where the row is written; the status line has the file',
		cost: 'what the instance adds to a shard that does not have its row yet',
		compile: 'the shard, or the file of yours, that builds it in this plan',
		'other columns': 'the template arguments that differ; Enter shows them all, with whole names',
	},
	grid: {
		...words,
		'[x]': 'built; Space on it turns the whole row or column off',
		'a number': 'the instances that turning this precision off takes out of the library',
		'*': 'the cell has a rule of its own for this architecture',
		generic: 'an instance that supports every problem; as a column, the rule for any architecture',
		...picture,
		...gain,
	},
	build: picture,
	watch: picture,
	result: {
		Saved:
			'against an estimate of plain ninja on your own files, which is close once they have been timed',
		Checked: 'the built objects hold every instance of the lists',
		Next: 'changes that would make a clean build faster, the best first; its number applies one',
		...picture,
	},
};

export function helpPage(screen: ScreenName): Page {
	const keys = bindingsOn(screen).map(([, {keys, does}]) => ({term: keys.join(' '), text: does}));
	const terms = Object.entries(meanings[screen] ?? {}).map(([term, text]) => ({term, text}));
	const glossary = terms.length > 0 ? [blank, heading('Figures and marks'), ...terms] : [];
	const title = terms.length > 0 ? 'Help: the keys, then the figures and marks' : 'Help';
	return {title, content: [heading('Keys'), ...keys, ...glossary]};
}
