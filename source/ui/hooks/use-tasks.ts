import type {Dispatch} from 'react';
import {build} from '../../actions/build.ts';
import {configure} from '../../actions/configure.ts';
import {applyInPlace, previewInPlace} from '../../actions/in-place.ts';
import {readProject} from '../../actions/open.ts';
import {restoreAll} from '../../actions/restore.ts';
import {verify} from '../../actions/verify.ts';
import {previewWrite, write} from '../../actions/write.ts';
import {hasEffect} from '../../overlay/review.ts';
import {requireBuild} from '../../project/locate.ts';
import {plural} from '../../support/text.ts';
import type {Planning} from '../../workspace/planning.ts';
import {inPlacePage, restorePage, verifiedPage, writePage} from '../pages.ts';
import type {Action} from '../reducer.ts';
import type {Operation, Page, State, WatchRequest} from '../state.ts';
import type {Complain} from './use-complain.ts';
import {type Reporting, useRunner} from './use-runner.ts';
import {useWatch} from './use-watch.ts';

/** The keys that run something. Each calls the action that its command calls. */
export type Tasks = {
	configure: () => void;
	reviewWrite: () => void;
	reviewInPlace: () => void;
	reviewRestore: () => void;
	confirm: (operation: Operation) => void;
	build: () => void;
	verify: (request: {original: boolean}) => void;
	watch: (request: WatchRequest) => void;
	rebuild: () => void;
	/** Stops a watch's rebuild, and the watch only when it is idle. */
	stopOne: () => void;
	stopAll: () => void;
};

export function useTasks(state: State, dispatch: Dispatch<Action>, complain: Complain): Tasks {
	const {run, stop} = useRunner(dispatch, complain);
	const watching = useWatch(state, dispatch);
	const {selection, preview} = state;
	const {options, rebalance} = selection;
	const {project} = state.reread ?? preview.planning;

	const say = (text: string): void => dispatch({type: 'say', message: {text, tone: 'good'}});
	const review = (page: Page, operation: Operation): void =>
		dispatch({type: 'open', screen: {name: 'review', ...page, operation}});
	const read = async (reporting: Reporting): Promise<Planning> => {
		const planning = await readProject(options, reporting);
		reporting.signal.throwIfAborted();
		return planning;
	};
	const reread = async (reporting: Reporting): Promise<void> =>
		dispatch({type: 'reread', planning: await readProject(options, reporting)});

	const confirm = (operation: Operation): void => {
		switch (operation.kind) {
			case 'write':
				return run('Writing', async reporting => {
					const {plan} = await write(options, {...reporting, rebalance});
					await reread(reporting);
					say(`Wrote ${plural(plan.shards.length, 'shard')}; b builds them`);
				});
			case 'restore':
				return run('Restoring', async reporting => {
					const {restored} = await restoreAll(project, reporting.signal);
					await reread(reporting);
					say(restored ? 'The original build is back' : 'Nothing to restore');
				});
			case 'inPlace':
				return run('Editing', async reporting => {
					const edited = await applyInPlace(
						{project, overrides: options.overrides ?? {}},
						operation.preview,
					);
					const planning = await readProject(edited, reporting);
					dispatch({type: 'reread', planning, selection: {options: edited, rebalance}});
					say(`Edited ${plural(operation.preview.edits.length, 'file')}`);
				});
		}
	};

	return {
		confirm,
		configure: () =>
			run('Configuring with CMake', async reporting => {
				await configure(options, reporting);
				await reread(reporting);
				dispatch({type: 'backToPlanner'});
			}),
		reviewWrite() {
			requireBuild(project);
			run('Comparing with the build directory', async reporting => {
				const planning = await read(reporting);
				const pending = previewWrite(planning, {rebalance});
				if (hasEffect(pending.review)) review(writePage(planning, pending), {kind: 'write'});
				else say('Up to date: there is nothing to write');
			});
		},
		reviewInPlace: () =>
			run("Comparing with the project's files", async reporting => {
				const edit = previewInPlace(await read(reporting));
				if (edit.edits.length > 0) review(inPlacePage(edit), {kind: 'inPlace', preview: edit});
				else say("Nothing to change in the project's own files");
			}),
		reviewRestore: () => review(restorePage, {kind: 'restore'}),
		build() {
			requireBuild(project);
			dispatch({type: 'backToPlanner'});
			dispatch({type: 'open', screen: {name: 'build'}});
			run('Writing', async reporting => {
				const request = {...reporting, rebalance, targets: []};
				const {planning, ...outcome} = await build(options, request).finally(() =>
					dispatch({type: 'backToPlanner'}),
				);
				dispatch({type: 'built', outcome});
				dispatch({type: 'reread', planning, selection: {options, rebalance: false}});
			});
		},
		verify: ({original}) =>
			run(original ? 'Comparing with the original build' : 'Verifying', async reporting => {
				const verified = await verify(options, {...reporting, original, targets: []});
				dispatch({type: 'open', screen: {name: 'page', ...verifiedPage(verified, original)}});
			}),
		watch(request) {
			requireBuild(project);
			dispatch({type: 'watch', request});
			run('Reading the lists', async reporting => {
				try {
					const planning = await watching.run(await read(reporting), request, reporting);
					dispatch({type: 'reread', planning});
				} finally {
					dispatch({type: 'backToPlanner'});
				}
			});
		},
		rebuild: watching.rebuild,
		stopOne: () => watching.stopRebuild() || stop(),
		stopAll: stop,
	};
}
