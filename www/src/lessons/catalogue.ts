import { readLesson } from "./format";

/** In the order of their file names. */
export const LESSONS = Object.values(import.meta.glob("../../lessons/*.json", { import: "default", eager: true })).map(
  readLesson,
);
