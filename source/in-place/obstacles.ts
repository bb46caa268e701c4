import path from 'node:path';
import {applyEdits} from '../lists/scanner/code.ts';
import type {CppFile} from '../lists/scanner/cpp-file.ts';
import {namespaceOf} from '../lists/scanner/declarations.ts';
import {parseInclude, type SourceTree} from '../lists/source-tree.ts';
import type {Call} from '../lists/tuple/calls.ts';
import type {NonEmpty} from '../support/collections.ts';
import {isFile} from '../support/files.ts';
import type {Helper} from './helper.ts';

/** A file of tuple lists that is to become the `.in` file `template`. */
export type Conversion = {
	text: string;
	file: CppFile;
	calls: NonEmpty<Call>;
	template: string;
	tree: SourceTree;
	helper: Helper;
};

/** Why the project's modulo convention cannot hold this file, if it cannot. */
export function findObstacle(conversion: Conversion): string | undefined {
	const {text, file, calls, template, helper} = conversion;
	const [{owner}] = calls;
	if (file.declarations.some(declaration => declaration !== owner && declaration.kind !== 'shared'))
		return 'it defines more than one function';
	if (!hasConventionalHead(conversion)) return 'its function is not void add_name(Vector& output)';
	if (calls.some(call => call.isJoinedInPlace)) return 'a call joins its lists in an expression';
	if (hasOtherStatements(conversion))
		return 'every shard would repeat the other statements of its function';
	if (includesNeighbour(conversion)) return 'it includes a header that lies beside it';
	if (isNameTakenInHeader(conversion))
		return 'a header has a list with the name that the vector needs';
	if (helper.generatedNamespace !== namespaceOf(owner.scopes).join('::'))
		return `the project's helper generates only into namespace ${helper.generatedNamespace}`;
	if (isFile(template)) return `${path.basename(template)} already exists`;
	return /@\w+@/.test(text) ? 'CMake would replace its @names@' : undefined;
}

const withoutSpaces = (code: string): string => code.replaceAll(/\s/g, '');

function hasConventionalHead({file, calls: [{owner, parameter, output}]}: Conversion): boolean {
	const head = withoutSpaces(file.bare.slice(owner.start, owner.bodyStart));
	const isNamedAdd = owner.name?.startsWith('add_') ?? false;
	const takesOnlyOutput = head === withoutSpaces(`void ${owner.name}(${parameter})`);
	return isNamedAdd && takesOnlyOutput && head.endsWith(`&${output})`);
}

const branching = /\belse\b|\bif\s*\((?:[^()]|\([^()]*\))*\)/g;

function hasOtherStatements({file, calls}: Conversion): boolean {
	const [{owner}] = calls;
	const blanks = calls.map(({start, end}) => ({start, end, text: ' '.repeat(end - start)}));
	const body = applyEdits(file.bare, blanks).slice(owner.bodyStart, owner.end);
	return /\w/.test(body.replaceAll(branching, ''));
}

/** The project compiles a copy of the template in its build directory. */
const includesNeighbour = ({file, tree}: Conversion): boolean =>
	file.directives.some(({keyword, rest}) => {
		const include = keyword === 'include' ? parseInclude(rest) : undefined;
		return include && tree.resolveBeside(file.path, include);
	});

const isNameTakenInHeader = ({file, calls}: Conversion): boolean =>
	calls.some(({list, owner}) =>
		list.aliases.some(
			({name, target}) => `add_${name}` === owner.name && target.file.path !== file.path,
		),
	);
