// The list of lessons, and the way to load a teacher's own.

import { useRef } from "preact/hooks";
import { groupBy } from "../model/collections";
import { announceFailure, announcement } from "../state/notices";
import { Prose } from "../ui/code";
import { IconButton, Popover, closePopover } from "../ui/controls";
import { LESSONS, forgetLesson, keepLesson, ownLessons } from "./catalogue";
import { readLessonFile } from "./checking";
import type { Lesson } from "./format";
import { startLesson } from "./progress";

function begin(lesson: Lesson): void {
  closePopover();
  announcement.value = undefined;
  startLesson(lesson);
}

async function open(file: File): Promise<void> {
  // The menu would cover what is said about the file.
  closePopover();
  const { lesson, warning } = await readLessonFile(file);
  begin(lesson);
  if (warning) announcement.value = { text: `The lesson has a mistake: ${warning}.` };
  if (!keepLesson(lesson)) announcement.value = { text: "The browser would not store this lesson, so keep its file." };
}

function Choice({ lesson }: { lesson: Lesson }) {
  return (
    <button type="button" onClick={() => begin(lesson)}>
      <b>{lesson.title}</b>
      <span class="aside">
        <Prose text={lesson.summary} />
      </span>
    </button>
  );
}

export function LessonMenu() {
  const picker = useRef<HTMLInputElement>(null);
  const load = async ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const file = input.files?.[0];
    if (file) await open(file).catch((error: unknown) => announceFailure("The lesson was not opened", error));
    input.value = "";
  };
  return (
    <Popover label="Lessons" icon="book">
      {ownLessons.value.length > 0 && (
        <ul class="choice-list own-lessons" aria-label="Your own lessons">
          {ownLessons.value.map((lesson) => (
            <li>
              <Choice lesson={lesson} />
              <IconButton icon="close" label={`Remove ${lesson.title}`} onClick={() => forgetLesson(lesson)} />
            </li>
          ))}
        </ul>
      )}
      {Array.from(
        groupBy(LESSONS, ({ track }) => track),
        ([track, lessons], index) => (
          <details class="track" open={index === 0}>
            <summary>
              {track} <span class="aside">{lessons.length} lessons</span>
            </summary>
            <ol class="choice-list lesson-list">
              {lessons.map((lesson) => (
                <li>
                  <Choice lesson={lesson} />
                </li>
              ))}
            </ol>
          </details>
        ),
      )}
      <button type="button" class="button" onClick={() => picker.current?.click()}>
        Open a lesson file
      </button>
      <input type="file" accept=".json" id="lesson-file" hidden ref={picker} onChange={load} />
    </Popover>
  );
}
