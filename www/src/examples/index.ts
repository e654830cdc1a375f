// Each example opens on the stage that it was written to show.

import { GALLERY } from "../gallery";
import type { Scene } from "../state/state";
import banks from "./banks.ll?raw";
import frame from "./frame.ll?raw";
import padding from "./padding.c?raw";
import pressure from "./pressure.ll?raw";
import shuffle from "./shuffle.ll?raw";
import sumInC from "./sum.c?raw";
import sum from "./sum.ll?raw";
import switches from "./switch.ll?raw";
import variables from "./variables.ll?raw";
import wide from "./wide.ll?raw";

/** For an example that is about the back end, which the optimiser would leave nothing to show. */
const optLevel = 1;

export const EXAMPLES: { title: string; scene: Scene }[] = [
  {
    title: "A loop in C",
    scene: { source: sumInC, config: { language: "c" }, selection: { kind: "source", line: 8 } },
  },
  { title: "Macros and padding in C", scene: { source: padding, config: { language: "c" }, stage: "c-layout" } },
  { title: "Sum an array", scene: { source: sum, selection: { kind: "source", line: 13 } } },
  {
    title: "Variables to values",
    scene: { source: variables, stage: "mem2reg", run: { entry: "", args: "1071, 462", stdin: "" } },
  },
  {
    title: "A byte shuffle",
    scene: { source: shuffle, stage: "instcombine", config: { target: "x86_64", features: "+ssse3" } },
  },
  {
    title: "A switch",
    scene: {
      source: switches,
      stage: "irtranslator",
      config: { optLevel, flags: { "min-jump-table-entries": "4" } },
      selection: { kind: "source", line: 5 },
    },
  },
  { title: "128-bit arithmetic", scene: { source: wide, stage: "legalizer" } },
  { title: "Register banks", scene: { source: banks, stage: "regbankselect", config: { optLevel, target: "armv7" } } },
  {
    title: "Register pressure",
    scene: { source: pressure, stage: "regalloc", config: { optLevel, flags: { "usable-registers": "4" } } },
  },
  { title: "A protected frame", scene: { source: frame, stage: "prologepilog", config: { optLevel } } },
  ...GALLERY.map(({ title, source }) => ({ title, scene: { source } })),
];
