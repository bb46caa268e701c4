export async function until(check, describe = () => String(check)) {
	for (
		const deadline = Date.now() + Number(process.env.WAIT_SECONDS ?? 120) * 1000;
		Date.now() < deadline;
		await new Promise(resolve => setTimeout(resolve, 25))
	) {
		const result = await check();
		if (result) return result;
	}
	throw new Error(`Gave up waiting: ${await Promise.resolve(describe())}`);
}
