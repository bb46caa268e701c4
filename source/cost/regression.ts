import {CholeskyDecomposition, Matrix} from 'ml-matrix';
import {sum, unique} from '../support/collections.ts';

/** A prior value, to be multiplied by each of the named factors. */
export type Term = {prior: number; factors: string[]};

/** A measured total of terms. `noise` is its relative error. */
export type Sample = {terms: Term[]; measured: number; noise: number};

const iterations = 20;
const stepSizes = [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64];
const settled = 0.999;

/**
 * Finds the most likely factors, given how far each is expected to stray from 1 (`spread`, in log units). There are
 * usually more factors than samples, so the priors decide what the samples cannot. Working in logs keeps costs positive.
 */
export function fitFactors(
	samples: Sample[],
	spread: (factor: string) => number,
): (term: Term) => number {
	const names = unique(samples.flatMap(({terms}) => terms.flatMap(term => term.factors)));
	const columns = new Map(names.map((name, column) => [name, column]));
	const spreads = names.map(spread);
	// In units of each factor's spread, which makes the prior a plain ridge.
	let solution = names.map(() => 0);
	const valueOf = ({prior, factors}: Term): number =>
		prior *
		Math.exp(
			sum(factors, name =>
				columns.has(name) ? solution[columns.get(name)!]! * spreads[columns.get(name)!]! : 0,
			),
		);

	const misfit = (): number =>
		sum(solution, value => value ** 2) +
		sum(
			samples,
			({terms, measured, noise}) => (Math.log(sum(terms, valueOf) / measured) / noise) ** 2,
		);

	for (let iteration = 0; iteration < (samples.length > 0 ? iterations : 0); iteration++) {
		const slopes = new Matrix(samples.length, names.length);
		const targets = samples.map(({terms, measured}, row) => {
			const values = terms.map(valueOf);
			const total = sum(values, value => value);
			let linear = 0;
			for (const [index, {factors}] of terms.entries()) {
				for (const column of factors.map(name => columns.get(name)!)) {
					const slope = (values[index]! / total) * spreads[column]!;
					slopes.set(row, column, slopes.get(row, column) + slope);
					linear += slope * solution[column]!;
				}
			}
			return Math.log(measured / total) + linear;
		});
		const transposed = slopes.transpose();
		const covariance = slopes
			.mmul(transposed)
			.add(Matrix.diag(samples.map(({noise}) => noise ** 2)));
		const next = transposed
			.mmul(new CholeskyDecomposition(covariance).solve(Matrix.columnVector(targets)))
			.getColumn(0);
		// Where the samples contradict the model, a full step overshoots and the fit would run away.
		const [previous, before] = [solution, misfit()];
		const improves = stepSizes.some(size => {
			solution = previous.map((value, column) => value + size * (next[column]! - value));
			return misfit() < before * settled;
		});
		if (improves) continue;
		solution = previous;
		break;
	}
	return valueOf;
}
