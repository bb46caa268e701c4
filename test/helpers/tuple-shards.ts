import {Preprocessor} from '../../source/lists/preprocessor/preprocessor.ts';
import {SourceTree} from '../../source/lists/source-tree.ts';
import {readSources} from '../../source/lists/sources.ts';
import {defaultConventions} from '../../source/model/choices.ts';
import {parseFlags} from '../../source/project/flags.ts';
import {groupBy, range} from '../../source/support/collections.ts';
import {makeProject} from './project.ts';

/** Without any standard header, so that a compile takes a few hundredths of a second. */
export const baseHeader = `#pragma once
extern "C" int printf(const char*, ...);
struct Out { int count; };
template <class...> struct list {};
template <int N> struct K { static int id() { return N; } };
`;

export const registrarHeader = `#pragma once
#include "base.hpp"
template <class Row> void add_one(Out& out, Row*) { printf("%d ", Row::id()); ++out.count; }
inline void add_one(Out&, decltype(nullptr)*) { printf("filler "); }
template <class... Rows> void add_device_operation_instances(Out& out, list<Rows...>) {
  (void)out;
  (add_one(out, static_cast<Rows*>(nullptr)), ...);
}
`;

export const adding = (type, name = 'add') =>
	`void ${name}(Out& out) { add_device_operation_instances(out, ${type}{}); }`;

export const conventions = {...defaultConventions, listTypes: ['list', 'std::tuple']};

/** A project that is read as if `command` compiled each of its sources, without CMake. */
export function tupleProject(t, files, command = 'c++ -std=c++17') {
	const project = makeProject(t, {'base.hpp': baseHeader, 'k.hpp': registrarHeader, ...files});
	const paths = Object.keys(files)
		.filter(name => name.endsWith('.cpp'))
		.map(project.at);
	const text = `${command} -I${project.root}`;
	const flags = parseFlags(text, {
		directory: project.root,
		extension: '.cpp',
		compilers: new Map(),
	});
	const commands = paths.map(file => ({file, spelledFile: file, output: '', target: 'k', flags}));
	const read = () =>
		readSources(paths, {
			tree: new SourceTree(project.root),
			conventions,
			commands,
			preprocessor: new Preprocessor(),
		});
	return {...project, paths, flags, read};
}

/** Deals each family's instances out in turn, so that siblings share every shard. */
export function renderAll(sources, shards, dropped = new Set()) {
	const context = {directory: '/nowhere', dropped};
	const families = [...groupBy(sources, source => source.prologue).values()];
	const idsOf = source => [...new Set(source.instances.map(({id}) => id))];
	const partOf = (source, shard) => {
		const ids = idsOf(source).filter((id, index) => index % shards === shard && !dropped.has(id));
		return {source, instances: source.instances.filter(({id}) => ids.includes(id))};
	};
	return {
		standIns: sources.map(source => source.renderStandIn(context)),
		shards: families.flatMap(family =>
			range(shards)
				.map(shard => family.map(source => partOf(source, shard)))
				.map(parts => parts.filter(({instances}) => instances.length > 0))
				.filter(parts => parts.length > 0)
				.map(parts => parts[0].source.renderShard(parts, context)),
		),
	};
}

/** What the program prints when it is built from `files`. */
export async function runWith(project, files) {
	const [compiler, ...options] = project.flags.words;
	await project.exec(compiler, [...options, ...files, '-o', 'app']);
	return (await project.exec(project.at('app'))).stdout;
}

export function writeAll(project, texts) {
	return texts.map((text, index) => {
		project.write(`generated/${index}.cpp`, text);
		return `generated/${index}.cpp`;
	});
}

export const mainCalling = names =>
	`#include "base.hpp"\n${names.map(name => `void ${name}(Out&);`).join('\n')}
int main() { Out out{}; ${names.map(name => `${name}(out);`).join(' ')} }\n`;
