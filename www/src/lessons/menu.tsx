// The list of lessons, and the way to load a teacher's own.

import { useRef } from "preact/hooks";
import { announceFailure, announcement } from "../state/notices";
import { Prose } from "../ui/code";
import { Popover } from "../ui/controls";
import { LESSONS } from "./catalogue";
import { readLessonFile, type Lesson } from "./format";
import { startLesson } from "./progress";

function begin(lesson: Lesson): void {
  document.querySelector<HTMLElement>(":popover-open")?.hidePopover();
  announcement.value = undefined;
  startLesson(lesson);
}

export function LessonMenu() {
  const picker = useRef<HTMLInputElement>(null);
  const load = async ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const file = input.files?.[0];
    if (file)
      await readLessonFile(file).then(begin, (error: unknown) => announceFailure("The lesson was not opened", error));
    input.value = "";
  };
  return (
    <Popover label="Lessons" icon="book">
      <ol class="lesson-list">
        {LESSONS.map((lesson) => (
          <li>
            <button type="button" onClick={() => begin(lesson)}>
              <b>{lesson.title}</b>
              <span class="aside">
                <Prose text={lesson.summary} />
              </span>
            </button>
          </li>
        ))}
      </ol>
      <button type="button" class="button" onClick={() => picker.current?.click()}>
        Open a lesson file
      </button>
      <input type="file" accept=".json" id="lesson-file" hidden ref={picker} onChange={load} />
    </Popover>
  );
}
