import {anyArchitecture} from '../../model/architecture.ts';
import type {DeclaredList} from '../../project/config/declared-schema.ts';
import {groupBy, unique} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {generatedBanner, shardPreamble} from '../relocate.ts';
import {fillIn, placeOfList} from './rows.ts';
import {statementOf} from './units.ts';
import type {Variant} from './variants.ts';

type Lookup = NonNullable<DeclaredList['lookup']>;

export const unitPrologue = (list: DeclaredList): string =>
	`${shardPreamble}\n${list.prologue.trim()}`;

export const renderUnit = (list: DeclaredList, statements: string[]): string =>
	[unitPrologue(list), ...statements, list.epilogue.trim(), ''].join('\n');

export function renderHeader(list: DeclaredList, variants: Variant[]): string {
	const {name, lookup} = list;
	const declarations = variants
		.filter(({isOn}) => isOn)
		.flatMap(variant => declarationOf(list, variant) ?? []);
	return [
		generatedBanner,
		'#pragma once',
		...(lookup ? ['#include <string>', '#include <vector>'] : []),
		list.prologue.trim(),
		...unique(declarations),
		...(lookup ? [lookupDeclarations(name, lookup)] : []),
		list.epilogue.trim(),
		'',
	].join('\n');
}

export function renderLookup(list: DeclaredList, lookup: Lookup, variants: Variant[]): string {
	assertKeysDiffer(list, variants);
	const {name} = list;
	const rows = variants.map(variant => {
		const value = variant.isOn ? fillIn(list, lookup.value, variant.fields) : '{}';
		return `    {${variant.isOn}, {${cellOf(variant)}, ${value}}},`;
	});
	return `${generatedBanner}
#include "${name}.hpp"
${namespaceOpenings(list.prologue).join('\n')}
namespace {
struct ${name}_row { bool is_on; ${name}_entry entry; };
std::vector<${name}_row> ${name}_rows() {
  return {
${rows.join('\n')}
  };
}
}
void register_${name}(std::vector<${name}_entry>& entries) {
  for (const auto& row : ${name}_rows()) if (row.is_on) entries.push_back(row.entry);
}
${findSignature(name)} {
  static const auto* const rows = new std::vector<${name}_row>(${name}_rows());
  const std::string processor = arch.substr(0, arch.find(':'));
  ${name}_value fallback{};
  for (const auto& row : *rows) {
    if (key != row.entry.key || precision != row.entry.precision) continue;
    if (processor == row.entry.arch) return row.entry.value;
    if (std::string("${anyArchitecture}") == row.entry.arch) fallback = row.entry.value;
  }
  return fallback;
}
${list.epilogue.trim()}
`;
}

const explicitInstantiation = /^template\s+[^<;{]+<[^;{]*;$/;

function declarationOf(list: DeclaredList, variant: Variant): string | undefined {
	if (list.declaration) return fillIn(list, list.declaration, variant.fields);
	const statement = statementOf(list, variant);
	if (explicitInstantiation.test(statement)) return `extern ${statement}`;
	if (!list.lookup) return undefined;
	throw new UserError(
		`${placeOfList(list)}: the lookup of ${list.name} needs a declaration of: ${statement}`,
		'Add a declaration template.',
	);
}

function findSignature(name: string): string {
	const parameters = ['key', 'precision', 'arch'].map(word => `const std::string& ${word}`);
	return `${name}_value find_${name}(${parameters.join(', ')})`;
}

/** A change to this text recompiles everything that includes the header. */
const lookupDeclarations = (name: string, lookup: Lookup): string =>
	`using ${name}_value = ${lookup.type};
struct ${name}_entry { const char* key; const char* precision; const char* arch; ${name}_value value; };
// Appends every instance, in the order of the list.
void register_${name}(std::vector<${name}_entry>& entries);
// The entry for this architecture, or else the generic one, or else an empty value. Precision
// never falls back.
${findSignature(name)};`;

const namespaceLine =
	/^[ \t]*(?:inline\s+)?namespace\b[^{;=]*\{(?:[ \t]*namespace\b[^{;=]*\{)*[ \t]*(?:\/\/.*)?$/gm;

/** The header has already included what the prologue includes. */
const namespaceOpenings = (prologue: string): string[] => prologue.match(namespaceLine) ?? [];

const cellOf = ({key, precision, arch}: Variant): string =>
	[key, precision, arch].map(stringLiteral).join(', ');

/** Octal escapes have a fixed length, so the next character cannot join one. */
function stringLiteral(text: string): string {
	const inOctal = (character: string): string =>
		`\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
	return `"${text.replaceAll(/[\0-\x1F"\\?]/g, inOctal)}"`;
}

function assertKeysDiffer(list: DeclaredList, variants: Variant[]): void {
	for (const [{key, precision}, rival] of groupBy(variants, cellOf).values()) {
		if (!rival) continue;
		throw new UserError(
			`${placeOfList(list)}: two rows of ${list.name} have the key ${key} in ${precision}.`,
			'Name more fields in its key.',
		);
	}
}
