import {CholeskyDecomposition, Matrix} from 'ml-matrix';
import {sum} from '../support/collections.ts';

/** An unknown multiplier. `spread` is how far its logarithm is expected to stray from 0. */
export type Factor = {spread: number};

/** A prior value, to be multiplied by each of the factors. */
export type Term = {prior: number; factors: Factor[]};

/** A measured total of terms. `noise` is its relative error. */
export type Sample = {terms: Term[]; measured: number; noise: number};

export type Fit = {
	valueOf: (term: Term) => number;
	/** The relative error to expect in the total of these terms. */
	doubtOf(terms: Term[]): number;
};

/** A value for each factor, in units of its spread, which makes the prior a plain ridge. */
type Vector = Map<Factor, number>;

const iterations = 20;
const stepSizes = [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64];
const settled = 0.999;

/**
 * Finds the most likely factors. There are usually more factors than samples, so the priors decide
 * what the samples cannot. Working in logarithms keeps costs positive.
 */
export function fitFactors(samples: Sample[]): Fit {
	let solution: Vector = new Map();
	for (let iteration = 0; iteration < iterations && samples.length > 0; iteration++) {
		const improved = stepToward(solveLinearised(samples, solution), solution, samples);
		if (!improved) break;
		solution = improved;
	}
	return {
		valueOf: term => valueAt(solution, term),
		doubtOf: terms => doubtAt(solution, samples, terms),
	};
}

const valueAt = (solution: Vector, {prior, factors}: Term): number =>
	prior * Math.exp(sum(factors, factor => (solution.get(factor) ?? 0) * factor.spread));

const totalAt = (solution: Vector, terms: Term[]): number =>
	sum(terms, term => valueAt(solution, term));

const dot = (a: Vector, b: Vector): number =>
	sum(a, ([factor, value]) => value * (b.get(factor) ?? 0));

function addTo(vector: Vector, factor: Factor, value: number): void {
	vector.set(factor, (vector.get(factor) ?? 0) + value);
}

/** How the logarithm of a total changes with each factor. */
function slopesAt(solution: Vector, terms: Term[]): Vector {
	const total = totalAt(solution, terms);
	const slopes: Vector = new Map();
	for (const term of terms) {
		const share = valueAt(solution, term) / total;
		for (const factor of term.factors) addTo(slopes, factor, share * factor.spread);
	}
	return slopes;
}

type Row = Sample & {index: number; slopes: Vector};

const rowsAt = (solution: Vector, samples: Sample[]): Row[] =>
	samples.map((sample, index) => ({...sample, index, slopes: slopesAt(solution, sample.terms)}));

/** Divides a value for each sample by the samples' covariance. Most factors touch few samples. */
function weigh(rows: Row[], valueOf: (row: Row) => number): (row: Row) => number {
	const columns = new Map<Factor, Array<{index: number; slope: number}>>();
	for (const {index, slopes} of rows) {
		for (const [factor, slope] of slopes)
			columns.getOrInsertComputed(factor, () => []).push({index, slope});
	}
	const covariance = Matrix.diag(rows.map(({noise}) => noise ** 2));
	for (const column of columns.values()) {
		for (const a of column) {
			for (const b of column) {
				covariance.set(a.index, b.index, covariance.get(a.index, b.index) + a.slope * b.slope);
			}
		}
	}
	const weights = new CholeskyDecomposition(covariance).solve(
		Matrix.columnVector(rows.map(valueOf)),
	);
	return ({index}) => weights.get(index, 0);
}

function solveLinearised(samples: Sample[], solution: Vector): Vector {
	const rows = rowsAt(solution, samples);
	const weightOf = weigh(
		rows,
		({terms, measured, slopes}) =>
			Math.log(measured / totalAt(solution, terms)) + dot(slopes, solution),
	);
	const next: Vector = new Map();
	for (const row of rows) {
		for (const [factor, slope] of row.slopes) addTo(next, factor, slope * weightOf(row));
	}
	return next;
}

/** Where the samples contradict the model, a full step overshoots and the fit would run away. */
function stepToward(next: Vector, solution: Vector, samples: Sample[]): Vector | undefined {
	const before = misfit(solution, samples);
	for (const size of stepSizes) {
		const trial = new Map(solution);
		for (const [factor, value] of next) {
			addTo(trial, factor, size * (value - (solution.get(factor) ?? 0)));
		}
		if (misfit(trial, samples) < before * settled) return trial;
	}
	return undefined;
}

function misfit(solution: Vector, samples: Sample[]): number {
	const errorOf = ({terms, measured, noise}: Sample): number =>
		Math.log(totalAt(solution, terms) / measured) / noise;
	return dot(solution, solution) + sum(samples, sample => errorOf(sample) ** 2);
}

/** The prior's variance, less what the samples explain. */
function doubtAt(solution: Vector, samples: Sample[], terms: Term[]): number {
	const slopes = slopesAt(solution, terms);
	const rows = rowsAt(solution, samples);
	const overlapOf = (row: Row): number => dot(row.slopes, slopes);
	const weightOf = rows.length > 0 ? weigh(rows, overlapOf) : () => 0;
	const explained = sum(rows, row => overlapOf(row) * weightOf(row));
	return Math.sqrt(Math.max(0, dot(slopes, slopes) - explained));
}
