import path from 'node:path';
import {execa} from 'execa';
import {useApp} from 'ink';
import {openReport} from '../../actions/report.ts';
import {UserError} from '../../support/errors.ts';
import type {Handlers} from '../keys.ts';
import {useSession} from '../session.ts';

/** The keys about the last build: its report, and after a failure the row that failed. */
export function useOutcomeKeys(): Handlers {
	const {state, dispatch, complain} = useSession();
	const {suspendTerminal} = useApp();
	const {file, line = 1} = state.outcome?.result.failures[0] ?? {};

	const report = (): void => {
		const {record, earlier} = openReport(state.selection.options, {comparesIfAble: true});
		dispatch({type: 'open', screen: {name: 'report', record, earlier}});
	};
	if (!file) return {report};
	return {report, edit: () => void suspendTerminal(() => openEditor(file, line)).catch(complain)};
}

async function openEditor(file: string, line: number): Promise<void> {
	const editor = process.env['VISUAL'] || process.env['EDITOR'] || 'vi';
	// As in git, the variable is a shell command, and the file is only ever an argument.
	const command = ['-c', `${editor} "$@"`, 'editor', ...editorArguments(editor, file, line)];
	const {failed} = await execa('sh', command, {stdio: 'inherit', reject: false});
	if (failed) throw new UserError(`${editor} failed.`, 'Set EDITOR to your editor.');
}

/** Most editors take `+line file`. */
function editorArguments(editor: string, file: string, line: number): string[] {
	const program = path.basename(editor.replace(/ .*/, ''));
	if (/^(?:code|codium|cursor)/.test(program)) return ['--goto', `${file}:${line}`];
	return /^(?:subl|hx|zed)/.test(program) ? [`${file}:${line}`] : [`+${line}`, file];
}
