import type {DeclaredList} from '../../project/config/declared-schema.ts';
import {unique} from '../../support/collections.ts';
import {UserError} from '../../support/errors.ts';
import {generatedBanner, shardPreamble} from '../relocate.ts';
import {fillIn, placeOfList, type Variant} from './expand.ts';
import {statementOf} from './units.ts';

export const unitPrologue = (list: DeclaredList): string =>
	`${shardPreamble}\n${list.prologue.trim()}`;

export const renderUnit = (list: DeclaredList, statements: string[]): string =>
	[unitPrologue(list), ...statements, list.epilogue.trim(), ''].join('\n');

/** Octal escapes have a fixed length, so the next character cannot join one. */
const stringLiteral = (text: string): string =>
	`"${text.replaceAll(/[\0-\x1F"\\?]/g, character => `\\${character.codePointAt(0)!.toString(8).padStart(3, '0')}`)}"`;

function declarationOf(list: DeclaredList, variant: Variant): string[] {
	if (list.declaration) return [fillIn(list, list.declaration, variant.fields)];
	const statement = statementOf(list, variant);
	if (/^template\s+[^<;{]+<[^;{]*;$/.test(statement)) return [`extern ${statement}`];
	if (!list.lookup) return [];
	throw new UserError(
		`${placeOfList(list)}: the lookup of ${list.name} needs a declaration of: ${statement}`,
		'Add a declaration template.',
	);
}

export function renderHeader(list: DeclaredList, variants: Variant[]): string {
	const {name, lookup} = list;
	const declarations = unique(
		variants.filter(({isOn}) => isOn).flatMap(variant => declarationOf(list, variant)),
	);
	const functions = `using ${name}_value = ${lookup?.type};
struct ${name}_entry { const char* key; const char* precision; const char* arch; ${name}_value value; };
// Appends every instance, in the order of the list.
void register_${name}(std::vector<${name}_entry>& entries);
// The entry for this architecture, or else the generic one, or else an empty value. Precision never falls back.
${name}_value find_${name}(const std::string& key, const std::string& precision, const std::string& arch);`;
	const includes = lookup ? ['#include <string>', '#include <vector>'] : [];
	return [
		generatedBanner,
		'#pragma once',
		...includes,
		list.prologue.trim(),
		...declarations,
		...(lookup ? [functions] : []),
		list.epilogue.trim(),
		'',
	].join('\n');
}

export function renderLookup(list: DeclaredList, variants: Variant[]): string {
	const {name} = list;
	const cells = new Set<string>();
	const rows = variants.map(({key, precision, arch, isOn, fields}) => {
		const cell = [key, precision, arch].map(stringLiteral).join(', ');
		if (cells.has(cell))
			throw new UserError(
				`${placeOfList(list)}: two rows of ${name} have the key ${key} in ${precision}.`,
				'Name more fields in its key.',
			);
		cells.add(cell);
		return `    {${isOn}, {${cell}, ${isOn ? fillIn(list, list.lookup!.value, fields) : '{}'}}},`;
	});
	// The prologue's namespaces are opened again, without its directives.
	return `${generatedBanner}
#include "${name}.hpp"
${(list.prologue.match(/^[ \t]*(?:inline\s+)?namespace\b[^{;=]*\{(?:[ \t]*namespace\b[^{;=]*\{)*[ \t]*(?:\/\/.*)?$/gm) ?? []).join('\n')}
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
${name}_value find_${name}(const std::string& key, const std::string& precision, const std::string& arch) {
  static const auto* const rows = new std::vector<${name}_row>(${name}_rows());
  const std::string processor = arch.substr(0, arch.find(':'));
  ${name}_value fallback{};
  for (const auto& row : *rows) {
    if (key != row.entry.key || precision != row.entry.precision) continue;
    if (processor == row.entry.arch) return row.entry.value;
    if (std::string("generic") == row.entry.arch) fallback = row.entry.value;
  }
  return fallback;
}
${list.epilogue.trim()}
`;
}
