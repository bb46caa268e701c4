import path from 'node:path';
import type {Instance} from '../../model/instance.ts';
import {groupBy} from '../../support/collections.ts';
import {generatedBanner} from '../relocate.ts';
import {instanceMarker} from '../symbols.ts';
import type {LeftoverFormat, Source} from '../types.ts';
import {type Family, findFamilies} from './families.ts';
import type {Member} from './member.ts';
import {describePattern, listNames, stemOf} from './names.ts';
import {toSkipped} from './refusal.ts';
import {copyOf, interleave, spellingsFor} from './render.ts';
import {type Accepted, familyReviewer} from './review.ts';

/** Families of alike files that hold one instance each, and pay for the same headers each time. */
export const mergedFormat: LeftoverFormat = {
	name: 'merged',
	standIn: 'none',
	canDropInstances: false,
	hasEvenCosts: true,

	readTogether(files) {
		const review = familyReviewer();
		const reviews = findFamilies(files).map(family => ({family, ...review(family)}));
		return {
			sources: reviews.flatMap(({family, accepted}) => toSources(family, accepted)),
			skipped: reviews
				.flatMap(({refused}) => refused)
				.map(({member, refusal}) => toSkipped(member.context.tree.scan(member.path), refusal)),
		};
	},
};

function toSources({members, index}: Family, accepted: Accepted[]): Source[] {
	const [first] = members;
	const byPath = new Map(accepted.map(member => [member.path, member]));
	const lists = listNames(members);
	const descriptions = new Map<Member['pattern'], Pick<Instance, 'kernel' | 'context'>>();

	return accepted.map((member): Source => {
		const isIndex = member.path === index?.path;
		const {pattern} = isIndex ? first : member;
		const description = isIndex
			? {kernel: 'index', context: ''}
			: descriptions.getOrInsertComputed(pattern, () => describePattern(pattern));
		const instance: Instance = {
			...description,
			id: idOf(member),
			group: member.textDigest,
			site: member.site,
			list: lists.get(pattern.shape) ?? path.basename(member.path),
			text: stemOf(member.path),
			file: member.path,
			line: 1,
			index: 0,
			isActive: true,
		};
		return {
			path: member.path,
			format: mergedFormat,
			instances: [instance],
			prologue: pattern.prologue,
			renderStandIn: () => '',
			renderShard: parts => renderShard(parts.flatMap(part => byPath.get(part.source.path) ?? [])),
		};
	});
}

/** An edit makes a new instance, which is how an edited file comes to leave its shard. */
const idOf = ({site, textDigest}: Member): string => site + textDigest;

/** The files are copied, so a generator that writes the same text again recompiles nothing. */
function renderShard(members: Accepted[]): string {
	const users = groupBy(
		members.flatMap(({claims}) => [...claims.words]),
		word => word,
	);
	const copies = members.map(member => {
		const clashing = [...member.claims.renames].filter(name => users.get(name)?.length !== 1);
		const marker = instanceMarker(idOf(member));
		return copyOf(member, spellingsFor(member, clashing), (text, section) =>
			section === member.pattern.frame.length ? `${text}\n${marker}` : text,
		);
	});
	return `${generatedBanner}\n${interleave(copies)}`;
}
