// Preloaded into shard-tui: at the change to a file numbered FAULT_AT, it is killed, or the disk is full.
import fs from 'node:fs';

let remaining = Number(process.env.FAULT_AT);
const isDiskFull = process.env.FAULT === 'ENOSPC';
delete process.env.FAULT_AT;

for (const name of isDiskFull ? ['writeFileSync'] : ['renameSync', 'rmSync']) {
	const original = fs[name];
	fs[name] = (file, ...rest) => {
		if (fs.existsSync(file) === isDiskFull || --remaining !== 0) return original(file, ...rest);
		if (!isDiskFull) return process.kill(process.pid, 'SIGKILL');
		original(file, 'half');
		throw Object.assign(new Error(`ENOSPC: no space left on device, write '${file}'`), {
			code: 'ENOSPC',
		});
	};
}
