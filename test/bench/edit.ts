// Times one edit in `watch`, from the save to the end of the build, and then puts the file back.
// Usage: node test/bench/edit.ts --file <list> --from <text> --to <text> -- <shard-tui options>
import fs from 'node:fs';
import {parseArgs} from 'node:util';
import {execa} from 'execa';
import {median} from '../../source/support/collections.ts';
import {buildDirectoryOf, cli, listen, seconds, shardTui} from './tool.ts';

const {values, positionals: common} = parseArgs({
	options: {file: {type: 'string'}, from: {type: 'string'}, to: {type: 'string'}},
	allowPositionals: true,
});
const original = fs.readFileSync(values.file, 'latin1');
if (!original.includes(values.from)) throw new Error(`${values.file} does not hold that text.`);

await shardTui('build', ...common);
const {outputs} = await shardTui('plan', ...common);
const rounds = [];
while (rounds.length < 7) {
	let inside;
	const whole = await seconds(
		async () => ({wallSeconds: inside} = await shardTui('build', ...common)),
	);
	const plain = await seconds(() => execa('ninja', ['-C', buildDirectoryOf(common), ...outputs]));
	rounds.push({whole, plain, outside: whole - inside});
}
const typical = name => median(rounds.map(round => round[name])).toFixed(2);
console.log(
	`Nothing changed: plain ninja ${typical('plain')} s; build ${typical('whole')} s, of which ${typical('outside')} s outside ninja`,
);

const watch = execa(process.execPath, [cli, 'watch', ...common], {
	all: true,
	buffer: false,
	reject: false,
});
const next = listen(watch);
try {
	await next(/Watching/);
	const toNinja = await seconds(() =>
		next(/^Building$/m, () =>
			fs.writeFileSync(
				values.file,
				original.replace(values.from, () => values.to),
				'latin1',
			),
		),
	);
	let output;
	const toEnd = await seconds(async () => (output = await next(/Watching/)));
	console.log(
		`${/^(?:Built|Failed after).*/m.exec(output)[0]}\nFrom the save: ${toNinja.toFixed(2)} s to ninja's start, ${(toNinja + toEnd).toFixed(1)} s to the end`,
	);
} finally {
	watch.kill('SIGINT');
	await watch;
	fs.writeFileSync(values.file, original, 'latin1');
}
