import path from 'node:path';
import {execa} from 'execa';
import {verdictLines} from '../actions/build/describe.ts';
import {type BuildProgress, runBuild, succeeded} from '../actions/build/run.ts';
import {restoreAll} from '../actions/restore.ts';
import {verifySwaps} from '../actions/verify/instances.ts';
import {WatchLoop} from '../actions/watch/loop.ts';
import {applyInPlace, diffLines} from '../in-place/edits.ts';
import {proposeInPlace} from '../in-place/propose.ts';
import {reviewLines, reviewSummary} from '../overlay/describe.ts';
import {hasEffect, reviewWrite, type Written, writeOverlay} from '../overlay/write.ts';
import {readLastBuild} from '../profile/last-build.ts';
import {parseCellChange} from '../project/config/cell-changes.ts';
import {configureNew} from '../project/configure.ts';
import {requireBuild} from '../project/locate.ts';
import {buildIds, readBuild} from '../state/history.ts';
import {exclusively} from '../state/lock.ts';
import {plural} from '../support/text.ts';
import {advise} from '../workspace/advice.ts';
import {findTable} from '../workspace/grid.ts';
import {planNotices} from '../workspace/notices.ts';
import {planFor, reloadPlanning} from '../workspace/planning.ts';
import {diffPage, reportPage, textPage} from './pages.ts';
import type {Session} from './session.ts';
import {currentView, type WatchRequest} from './state.ts';

/* The keys that run something. Each calls what its command calls. */

const reload = (session: Session): void => session.show(reloadPlanning(session.planning), false);

const progressInterval = 250;

function reporters({store}: Session): {
	onStep(step: string): void;
	onProgress(progress: BuildProgress): void;
} {
	let drawnAt = 0;
	return {
		onStep: step => store.update({step}),
		onProgress(progress) {
			if (performance.now() - drawnAt < progressInterval) return;
			drawnAt = performance.now();
			store.update({progress});
		},
	};
}

/** The caller holds the lock. The lists are read again, since they may have been edited while the screen was open. */
function write(session: Session, signal: AbortSignal): Promise<Written> {
	const {rebalance} = session.state;
	return writeOverlay(reloadPlanning(session.planning), {
		makePlan: planning => planFor(planning, {rebalance}),
		signal,
		...reporters(session),
	});
}

const locked = <Result>(session: Session, work: () => Promise<Result>): Promise<Result> =>
	exclusively(requireBuild(session.planning.project), work);

function review(
	session: Session,
	title: string,
	lines: ReturnType<typeof textPage>,
	step: string,
	work: (signal: AbortSignal) => Promise<void>,
): void {
	session.open({name: 'review', title, lines, confirm: () => session.run(step, work)});
}

function build(session: Session): void {
	const {store} = session;
	requireBuild(session.planning.project);
	store.dispatch({type: 'home'});
	session.open({name: 'build'});
	session.run('Writing', async signal => {
		try {
			const result = await locked(session, async () =>
				runBuild(await write(session, signal), {targets: [], signal, ...reporters(session)}),
			);
			store.update({outcome: {result}});
		} finally {
			store.dispatch({type: 'home'});
		}
		session.open({name: 'result'});
		reload(session);
		const {result} = session.state.outcome!;
		if (succeeded(result) && result.record.jobs.length > 0)
			store.update({outcome: {result, advice: advise(session.planning)}});
	});
}

const loops = new WeakMap<Session, WatchLoop>();

export function watch(session: Session, request: WatchRequest): void {
	const {store} = session;
	requireBuild(session.planning.project);
	store.dispatch({type: 'home'});
	store.update({watch: request, outcome: undefined});
	session.open({name: 'watch'});
	const loop = new WatchLoop(session.planning, {
		...request,
		...reporters(session),
		isAutomatic: () => store.state.watch!.isAutomatic,
		onOutlook: outlook => store.update({watch: {...store.state.watch!, outlook}, step: undefined}),
		onBuilt(result, check) {
			const {outlook, ...rest} = store.state.watch!;
			store.update({
				outcome: {result, check},
				watch: {...rest, outlook: outlook && {...outlook, state: 'current'}},
				step: undefined,
				progress: undefined,
			});
		},
	});
	loops.set(session, loop);
	session.run('Reading the lists', async signal => {
		try {
			await loop.run(signal);
		} finally {
			store.dispatch({type: 'home'});
		}
		if (!session.isClosing) reload(session);
	});
}

/** Esc stops a rebuild first, and the watch only when it is idle. */
export const stopRebuild = (session: Session): boolean => loops.get(session)?.stopBuild() ?? false;

/** Most editors take `+line file`. */
function editorArguments(editor: string, file: string, line: number): string[] {
	const program = path.basename(editor.split(' ')[0]!);
	if (/^(?:code|codium|cursor)/.test(program)) return ['--goto', `${file}:${line}`];
	return /^(?:subl|hx|zed)/.test(program) ? [`${file}:${line}`] : [`+${line}`, file];
}

export const tasks = {
	configure(session: Session) {
		const {root, buildPath} = session.planning.project;
		session.run('Configuring with CMake', async signal => {
			await configureNew(root, buildPath, [], signal);
			session.store.dispatch({type: 'home'});
			reload(session);
		});
	},
	confirm(session: Session) {
		const {screen} = currentView(session.state);
		session.store.dispatch({type: 'back'});
		if (screen.name === 'review') screen.confirm();
	},
	write(session: Session) {
		requireBuild(session.planning.project);
		session.run('Comparing', async () => {
			const plan = planFor(session.planning, {rebalance: session.state.rebalance});
			const pending = reviewWrite(session.planning, plan);
			if (!hasEffect(pending)) return session.say('Up to date');
			const lines = [
				reviewSummary(pending),
				'The source tree is not touched.',
				...planNotices(session.planning, plan),
				'',
				...reviewLines(pending),
			];
			review(
				session,
				'Write into the build directory?',
				textPage(lines),
				'Writing',
				async signal => {
					const written = await locked(session, () => write(session, signal));
					reload(session);
					session.say(`Wrote ${plural(written.plan.shards.length, 'shard')}; b builds them`);
				},
			);
		});
	},
	build,
	apply(session: Session, key: string) {
		const action = session.state.outcome?.advice?.actions[Number(key) - 1];
		if (!action) return;
		session.store.dispatch({type: 'home'});
		session.choose(action.choices, {rebalance: true});
		session.say(`${action.text}: b builds it, z undoes it`);
	},
	watch: (session: Session) => watch(session, {targets: [], isAutomatic: false}),
	verify(session: Session) {
		session.run('Verifying', async signal => {
			const planning = reloadPlanning(session.planning);
			const {project} = planning;
			const swaps = project.stored?.swaps ?? [];
			const verdict = await locked(session, () =>
				verifySwaps(
					{
						planning,
						build: requireBuild(project),
						commands: project.currentCommands,
						swaps,
						signal,
					},
					true,
				),
			);
			if (verdict.problems.length === 0)
				session.say(swaps.length > 0 ? verdictLines(verdict)[0]! : 'Nothing is sharded yet');
			else session.open({name: 'page', title: 'Verify', lines: textPage(verdictLines(verdict))});
		});
	},
	inPlace(session: Session) {
		const {project, overrides} = session.planning;
		const {edits, notes} = proposeInPlace(session.planning);
		if (edits.length === 0) return session.say('Nothing to change');
		review(
			session,
			`Edit ${plural(edits.length, 'file')} of the project? R undoes it`,
			diffPage(notes, diffLines(project.root, edits)),
			'Editing',
			async () => {
				await applyInPlace(project, edits);
				const set = overrides.set?.filter(
					change => !findTable(project, parseCellChange(change).list)?.isEditedInPlace,
				);
				session.show(reloadPlanning({...session.planning, overrides: {...overrides, set}}));
				session.say(`Edited ${plural(edits.length, 'file')}`);
			},
		);
	},
	restore(session: Session) {
		const lines = textPage([
			'This takes the shards out of the build and undoes edits made in place.',
			'History and learned costs stay.',
		]);
		review(session, 'Restore the original build?', lines, 'Restoring', async signal => {
			const {restored} = await restoreAll(session.planning.project, signal);
			reload(session);
			session.say(restored ? 'The original build is back' : 'Nothing to restore');
		});
	},
};

/** These work while the watch loop runs. */
export const whileWatching = {
	rebuild: (session: Session) => loops.get(session)?.requestBuild(),
	autoBuild(session: Session) {
		const current = session.state.watch!;
		session.store.update({watch: {...current, isAutomatic: !current.isAutomatic}});
		if (!current.isAutomatic && current.outlook?.state === 'pending')
			loops.get(session)?.requestBuild();
	},
	report(session: Session) {
		const {path: buildPath} = requireBuild(session.planning.project);
		const record = readLastBuild(buildPath);
		const earlier = buildIds(buildPath).includes(record.id - 1)
			? readBuild(buildPath, record.id - 1)
			: undefined;
		session.open({name: 'page', title: 'Report', lines: reportPage(record, earlier)});
	},
	edit(session: Session) {
		const {file, line = 1} = session.state.outcome?.result.failures[0] ?? {};
		if (!file) return;
		const editor = process.env['VISUAL'] || process.env['EDITOR'] || 'vi';
		// As in git, the variable is a shell command, and the file is only ever an argument.
		void session.terminal.suspend(async () => {
			const {failed} = await execa(
				'sh',
				['-c', `${editor} "$@"`, 'editor', ...editorArguments(editor, file, line)],
				{
					stdio: 'inherit',
					reject: false,
				},
			);
			if (failed)
				session.store.update({
					message: {text: `${editor} failed. Set EDITOR to your editor.`, isError: true},
				});
		});
	},
};
