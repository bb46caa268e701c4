/** How long work is followed and stopped. */
export type Progress = {signal?: AbortSignal; onStep?: (step: string) => void};
