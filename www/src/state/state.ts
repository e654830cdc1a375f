// Everything that the user has chosen, as plain data. The whole page is a function of one `State`.

import type { AnalysisId } from "../analyses/catalogue";
import type { Anchor } from "../model/anchor";
import type { Language } from "../model/language";

/** One way to compile. */
export interface Config {
  language: Language;
  /** Empty for the module's own. */
  target: string;
  /** As for `-mattr`. */
  features: string;
  selector: "global" | "dag";
  optLevel: 0 | 1 | 2 | 3;
  disabledRules: string[];
  /** The value of each flag that is not at its default, by the flag's name. */
  flags: Record<string, string>;
}

/** The other side of a comparison. */
export interface Compare {
  config: Config;
  /** Null if it shares the first side's. */
  source: string | null;
  /** By default, the one that the first side shows. */
  function?: string;
}

/** `own` is the view that was made for the stage. */
export type ViewId = "own" | "text" | "diff" | "graph" | "table" | AnalysisId;

export interface State {
  version: 1;
  source: string;
  config: Config;
  /** Empty for the first. */
  function: string;
  compare: Compare | null;
  /** The comparison while it is closed, and its own source while that is not in use. */
  closedCompare: Compare | null;
  unusedInput: string | null;

  stage: string;
  /** A stage that stays beside the current one. */
  pinnedStage: string | null;
  view: ViewId;
  /** An index into the stage's steps, or null when not stepping. */
  step: number | null;
  /** How many moves of the analysis on show have been made; 0 when not stepping. */
  moved: number;
  stepsOnlySelection: boolean;
  /** Whether steps that decide nothing are listed and visited too. */
  showsRoutine: boolean;
  search: string;

  selection: Anchor | null;
  /** A pin keeps its place here, and so its colour. */
  pins: (Anchor | null)[];

  rangesBy: "register" | "value";
  /** Whether graphs show only what is near the selection; null leaves it to their size. */
  graphIsFocused: boolean | null;
  showsAttributes: boolean;
  dock: "history" | "run";
  run: { entry: string; args: string; stdin: string };
  /** Whether Run simulates the target on show, or compiles for wasm32 whatever that is. */
  runsOn: "target" | "wasm32";
  /** The Step view, if it is open: how many instructions have run, and the lines that have breakpoints. */
  machine: { position: number; breakpoints: number[] } | null;
}

export const PIN_COUNT = 4;

export const DEFAULT_STATE: State = {
  version: 1,
  source: "",
  config: { language: "llvm", target: "", features: "", selector: "global", optLevel: 2, disabledRules: [], flags: {} },
  function: "",
  compare: null,
  closedCompare: null,
  unusedInput: null,
  stage: "emit",
  pinnedStage: null,
  view: "own",
  step: null,
  moved: 0,
  stepsOnlySelection: false,
  showsRoutine: false,
  search: "",
  selection: null,
  pins: [],
  rangesBy: "register",
  graphIsFocused: null,
  showsAttributes: false,
  dock: "history",
  run: { entry: "", args: "", stdin: "" },
  runsOn: "target",
  machine: null,
};

/** A state that gives only what differs from the default. */
export type Scene = Partial<Omit<State, "config">> & { config?: Partial<Config> };

export function stateOf(scene: Scene): State {
  return { ...DEFAULT_STATE, ...scene, config: { ...DEFAULT_STATE.config, ...scene.config } };
}
