// What `html/mod.rs` and `html/payload.rs` serialise.

type Outcome =
  "error" | "failed" | "new" | "skipped" | "expected" | "allowed" | "written" | "passed";
type Side = "golden" | "actual";
type Layer = Side | "heat_map";
type Pictures = Partial<Record<Layer, string | null>>;
type Timings = [pass: string, milliseconds: number][];

interface Point {
  x: number;
  y: number;
}

interface Region extends Point {
  width: number;
  height: number;
  pixels: number;
}

interface Cause {
  object: string | null;
  part: string | null;
  instance: number | null;
  stage: string;
  detail: string;
}

interface Case {
  id: string;
  status: string;
  message: string | null;
  tolerance: string | null;
  tolerance_reason: string | null;
  severity?: number | null;
  regions?: Region[];
  flip?: { mean: number; max: number };
  causes: Cause[];
  notes: string[];
  repeatable: boolean | null;
  source: string | null;
  axes: Record<string, string>;
  timings: Timings;
  artifacts: (Pictures & { size: [number, number] }) | null;
  view: string | null;
}

interface Channel {
  name: string;
  changed: boolean;
  golden: string | null;
  actual: string | null;
  golden_data: string | null;
  actual_data: string | null;
}

interface Group {
  outcome: Outcome;
  scene: string;
  cause: Cause | null;
  headline: string;
  also: Cause[];
  pattern: string | null;
  notes: string[];
  cases: string[];
}

interface Encoding {
  scale: "id" | "linear" | "wrapped" | "log2";
  components: number;
  min: number;
  max: number;
  step: number;
}

interface Page {
  /** The run's id. */
  run: string;
  cases: Case[];
  groups: Group[];
  channels: Record<string, Channel[]>;
  errors: string[];
  orphans: string[];
  shard: { index: number; count: number } | null;
  seconds: number;
  adapter: string | null;
  tolerances: string[];
  timings: Timings;
  /** For each case that can be accepted, its id and the globs for its scene and its name. */
  acceptable: [id: string, scene: string, name: string][];
  /** Whether the images are inside the page. */
  embedded: boolean;
}

/** An image whose pixels a script may read. */
interface Payload {
  url: string;
  channel: {
    encoding: Encoding;
    floats: boolean;
    names: string[];
    legend: [string, number[]][];
  } | null;
}

interface Shortcut {
  keys: string[];
  /** Left out, the shortcut is covered by its neighbour's line in the help. */
  help?: [keys: string, action: string];
  run: (event: KeyboardEvent) => void;
}
