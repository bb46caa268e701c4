/** A part of a report, before it is laid out as text or Markdown. */
export type Section = {title: string; lines?: string[]; chart?: string[]; table?: Table};

/** Columns of figures, and a last one of names. */
export type Table = {heading: Row; rows: Row[]};

export type Row = {figures: string[]; name: string};

export const row = (figures: string[], name: string): Row => ({figures, name});

export const rowsShown = 8;
