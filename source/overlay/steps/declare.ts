import type {CompileCommand} from '../../model/compile.ts';
import {readCompileCommands} from '../../project/compile-commands.ts';
import {findConfigFile} from '../../project/config/places.ts';
import type {BuildDirectory} from '../../project/locate.ts';
import {withoutOverlay} from '../../state/original-commands.ts';
import type {StoredPlan} from '../../state/stored-plan.ts';
import {type Declared, generateDeclared} from '../../workspace/declared.ts';
import {type StepResult, updateOverlayInTurn} from './update.ts';

/** The build step that generates the lists of the config. */
export async function declareLists(build: BuildDirectory, plan: StoredPlan): Promise<StepResult> {
	const commands = withoutOverlay(readCompileCommands(build), plan, build.path);
	const {files, hooked} = await readDeclared(plan, build.path, commands);
	const isBehind = await updateOverlayInTurn(build.path, files, latest => ({
		...latest,
		declared: hooked,
	}));
	return {outcome: isBehind ? 'buildFileBehind' : 'done', notices: []};
}

export async function readDeclared(
	{root, choices, followsConfig}: StoredPlan,
	buildPath: string,
	commands: CompileCommand[],
): Promise<Declared> {
	const config = followsConfig ? findConfigFile(root) : undefined;
	// The config's parser is loaded only for a project that declares lists.
	const file = config && (await import('../../project/config/file.ts')).loadConfigFile(config);
	return generateDeclared(file ? file.lists : [], {root, buildPath, choices, commands});
}
