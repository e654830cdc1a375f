// The lessons on offer: those built in, and a teacher's own.

import { signal } from "@preact/signals";
import { browserStore } from "../state/storage";
import { readLesson, type Lesson } from "./format";

const PREFIX = "lowerdeck.lesson.";

/** In the order of their folders and file names. */
export const LESSONS = Object.values(
  import.meta.glob("../../lessons/*/*.json", { import: "default", eager: true }),
).map(readLesson);

/** From files that were opened in this browser, and from the link or saved page that is open. */
export const ownLessons = signal(
  browserStore
    .keys(PREFIX)
    .sort()
    .flatMap((key) => browserStore.read(key, readLesson) ?? []),
);

export const findLesson = (id: string) => [...LESSONS, ...ownLessons.peek()].find((lesson) => lesson.id === id);

/** Lists lessons for as long as the page is open. Each takes the place of any with its id. */
export function offerLessons(lessons: Lesson[]): void {
  ownLessons.value = [...new Map([...ownLessons.peek(), ...lessons].map((lesson) => [lesson.id, lesson])).values()];
}

/** Says whether the browser will still have it after a reload. */
export function keepLesson(lesson: Lesson): boolean {
  offerLessons([lesson]);
  return browserStore.write(PREFIX + lesson.id, lesson);
}

export function forgetLesson({ id }: Lesson): void {
  ownLessons.value = ownLessons.peek().filter((lesson) => lesson.id !== id);
  browserStore.remove(PREFIX + id);
}
