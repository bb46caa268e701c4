import fs from 'node:fs';
import test from 'ava';
import {adding, tupleProject} from '../../helpers/tuple-shards.ts';

const rows = `#pragma once
#include "k.hpp"
template <int N> using rows = list<
  K<N + 1>,
  K<N + 2>,
  K<N + 3>>;
template <int N> using unused = list<K<9>>;
template <int N> using more = tuple_cat_t<rows<N>, list<K<4>>>;
template <int N> int helper() { return K<N>::id(); }
`;
const files = {
	'rows.hpp': rows,
	'a.cpp': `#include "rows.hpp"\nusing own = list<K<5>,\n  K<6>>;\n${adding('rows<10>')}\n${adding('own', 'add_own')}\n`,
	'b.cpp': `#include "rows.hpp"\n${adding('more<20>', 'add_more')}\n`,
};

/** The shard that holds the rows with these texts, from both sources. */
function shardOf(project, ...texts) {
	const parts = project
		.read()
		.sources.map(source => ({
			source,
			instances: source.instances.filter(({text}) => texts.includes(text)),
		}))
		.filter(({instances}) => instances.length > 0);
	return parts[0].source.renderShard(parts, {directory: project.root, dropped: new Set()});
}

const harmless = {
	'a changed row': ['rows.hpp', 'K<N + 1>', 'K<N + 7>'],
	'a row inserted before it': ['rows.hpp', '  K<N + 1>,', '  K<N>,\n  K<N + 1>,'],
	'a guard around another row': ['rows.hpp', '  K<N + 1>,', '#ifdef X\n  K<N + 1>,\n#endif'],
	'a row of an unused list': ['rows.hpp', 'K<9>', 'K<8>'],
	'a row of a joined list': ['rows.hpp', 'K<4>', 'K<4>, K<44>'],
	'a comment in the header': ['rows.hpp', '#include', '// Two\n// lines.\n#include'],
	'a comment in the source': ['a.cpp', 'using own', '/* Two\nlines. */\nusing own'],
	'a row inserted in the source': ['a.cpp', 'K<5>,', 'K<5>,\n  K<55>,'],
	'a statement beside the call': ['a.cpp', '{ add_', '{\n  ++out.count;\n  add_'],
};
for (const [name, edit] of Object.entries(harmless)) {
	test(`${name} does not change a shard`, t => {
		// A system directory above the project does not make its headers system headers.
		const project = tupleProject(t, files, 'c++ -isystem /');
		const before = shardOf(project, 'K<N + 2>', 'K<6>');
		project.edit(...edit);
		t.is(shardOf(project, 'K<N + 2>', 'K<6>'), before);
	});
}

test('siblings with different lists and guards have one prologue', t => {
	const {sources} = tupleProject(t, {
		...files,
		'c.cpp': `#include "rows.hpp"\n#ifndef X\n${adding('rows<30>', 'add_c')}\n#endif\n`,
	}).read();
	t.is(sources.length, 3);
	t.is(new Set(sources.map(({prologue}) => prologue)).size, 1);
});

test('ids, groups and prologues are those that saved plans and costs hold', t => {
	const [{prologue, instances}] = tupleProject(t, files).read().sources;
	t.deepEqual(
		[prologue, instances[0].id, instances[0].group],
		['eed9043bcc22', '7850f319f1c18785cf71dd', 'c18785cf71dd'],
	);
});

test('a shard covers one with fewer rows, but not one with more or with other code', t => {
	const project = tupleProject(t, files);
	const {covers} = project.read().sources[0].format;
	const [large, small] = [shardOf(project, 'K<N + 2>', 'K<6>'), shardOf(project, 'K<N + 2>')];
	t.true(covers(large, small));
	t.false(covers(small, large));
	project.edit('rows.hpp', /template <int N> int helper.*/, '');
	t.false(covers(large, shardOf(project, 'K<N + 2>')));
});

const hip = 'clang++ -x hip --offload-arch=gfx942';
const deviceRows = (t, list) => {
	const {sources} = tupleProject(
		t,
		{
			'arch.hpp': '#ifdef __gfx942__\n#define __gfx94__\n#define WIDE 1\n#endif\n',
			'a.cpp': `#include "k.hpp"\n#include "arch.hpp"\nusing rows = list<K<0>\n${list}\n>;\n${adding('rows')}`,
		},
		hip,
	).read();
	const {instances} = sources[0];
	const ids = [...new Set(instances.map(({id}) => id))];
	return instances.map(({id, isActive}) => `${ids.indexOf(id)}${isActive ? '' : ' inactive'}`);
};

test('rows that a device pass only adds are instances of their own', t => {
	const list =
		'#if defined(__gfx94__) || defined(X)\n, K<1>, K<2>\n#endif\n#ifdef __gfx1100__\n, K<3>\n#endif';
	t.deepEqual(deviceRows(t, list), ['0', '1', '2', '3 inactive']);
});

for (const guard of ['#ifdef __gfx94__', '#if WIDE']) {
	test(`rows that may hold each other's device code stay together, under ${guard}`, t => {
		t.deepEqual(deviceRows(t, `${guard}\n, K<1>, K<2>\n#else\n, K<1>\n#endif\n, K<4>`), [
			'0',
			'1',
			'1',
			'1',
			'2',
		]);
	});
}

test('a header that a precompiled header brings through a link is not pasted', t => {
	const project = tupleProject(t, files, 'c++ -include precompiled.hpp');
	fs.symlinkSync(project.root, project.at('link'));
	project.write('precompiled.hpp', `#include "${project.at('link/rows.hpp')}"\n`);
	t.regex(shardOf(project, 'K<N + 2>'), /#include ".*rows\.hpp"/);
	t.notRegex(shardOf(tupleProject(t, files), 'K<N + 2>'), /#include ".*rows\.hpp"/);
});
