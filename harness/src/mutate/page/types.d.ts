// What `mutants.json` holds, as far as the page reads it.

export type Outcome = "caught" | "tolerated" | "unseen" | "invalid";

export type Totals = Record<Outcome, number> & { score: number | null };

export interface Mutant {
  file: string;
  line: number;
  column: number;
  original: string;
  replacement: string;
  outcome: Outcome;
  case?: string;
  message?: string;
}

export interface Data {
  run: {
    adapter: string;
    tolerances: string[];
    totals: Totals;
    portable?: Totals;
    mutants: Mutant[];
  };
  sources: Record<string, string>;
}
