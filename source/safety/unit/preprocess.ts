import type {CompileCommand} from '../../model/compile.ts';
import {Unreadable} from '../../objects/elf.ts';
import {runTool} from '../../objects/tool.ts';
import {type Pass, passesOf, preprocessorInvocation} from '../../project/run-compiler.ts';
import {unique} from '../../support/collections.ts';
import {UnitText} from './text.ts';

/** A GPU compiler reads a file once for the host and once for each architecture. */
export const allPasses = ({flags}: CompileCommand): Pass[] => unique(['host', ...passesOf(flags)]);

export async function preprocess(
	{file, flags}: CompileCommand,
	pass: Pass,
	signal?: AbortSignal,
): Promise<UnitText> {
	// This macro is all that tells nvcc's device pass from its host pass, which it cannot run alone.
	const asHost = pass === 'host' ? ['-Xcompiler=-U__CUDA_ARCH__'] : [];
	const extra = flags.isNvcc ? ['-Xcompiler=-dD', ...asHost] : ['-dD'];
	const {tool, arguments: words, ...place} = preprocessorInvocation(flags, file, {pass, extra});
	const {failed, stdout, message} = await runTool([tool, ...words], {...place, signal});
	if (failed) throw new Unreadable(`the preprocessor failed (${message})`);
	return new UnitText(stdout, flags.directory);
}
