// Bundles the command line and the build step into dist/, with the notices of every package that they hold.
import fs from 'node:fs';
import path from 'node:path';
import {type BuildOptions, build, type Plugin} from 'esbuild';
import * as z from 'zod';
import {configSchema} from '../source/project/config/schema.ts';

// Ink imports its devtools only in development, and cosmiconfig's other loaders are never used.
const omitUnused: Plugin = {
	name: 'omit-unused',
	setup(bundler) {
		bundler.onResolve(
			{filter: /^(?:react-devtools-core|typescript|js-yaml|parse-json|import-fresh|ws)$/},
			({path: name}) => ({
				path: name,
				namespace: 'omitted',
			}),
		);
		bundler.onLoad({filter: /./, namespace: 'omitted'}, () => ({contents: 'export default {};'}));
	},
};

// Ink measures every line of every frame, and the screens' own characters need no segmenting.
const measureQuickly: Plugin = {
	name: 'measure-quickly',
	setup(bundler) {
		bundler.onResolve({filter: /^string-width$/}, ({importer}) =>
			importer.includes('node_modules')
				? {path: path.resolve('source/ui/text/width.ts')}
				: undefined,
		);
	},
};

const shared = {
	bundle: true,
	platform: 'node',
	format: 'esm',
	target: 'node26',
	outdir: 'dist',
	minify: true,
	metafile: true,
	legalComments: 'none',
	define: {'process.env.NODE_ENV': '"production"'},
	banner: {
		js: "import {createRequire as createBundleRequire} from 'node:module'; const require = createBundleRequire(import.meta.url);",
	},
	plugins: [omitUnused, measureQuickly],
} satisfies BuildOptions;

fs.rmSync('dist', {recursive: true, force: true});
const {metafile} = await build({
	...shared,
	entryPoints: ['source/cli.ts'],
	splitting: true,
	chunkNames: 'chunks/[name]-[hash]',
});
await build({
	...shared,
	entryPoints: ['source/build-step.ts'],
	outdir: 'dist/overlay',
	outExtension: {'.js': '.mjs'},
});
fs.cpSync('source/overlay/cmake', 'dist/overlay', {recursive: true});
fs.writeFileSync(
	'presets/schema.json',
	`${JSON.stringify(z.toJSONSchema(configSchema, {io: 'input'}), undefined, '\t')}\n`,
);

const packages = new Set(
	Object.keys(metafile.inputs).flatMap(
		file => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
	),
);
const notices = [...packages].sort().map(directory => {
	const {name, version, license} = JSON.parse(
		fs.readFileSync(path.join(directory, 'package.json'), 'utf8'),
	);
	const file = fs.readdirSync(directory).find(entry => /^licen[cs]e/i.test(entry));
	return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(path.join(directory, file), 'utf8').trim() : ''}`;
});
fs.writeFileSync('dist/third-party-notices.txt', `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
