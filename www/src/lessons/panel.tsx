// The current page of a lesson, above the views that it drives.

import { useEffect, useRef } from "preact/hooks";
import { Prose } from "../ui/code";
import { IconButton } from "../ui/controls";
import type { Lesson } from "./format";
import { REVEALED, act, actionOfPage, neighbour } from "./presenting";
import { leaveLesson, lesson, page, pageCount, prediction, startLesson, turnTo } from "./progress";

export function LessonPanel() {
  const panel = useRef<HTMLElement>(null);
  const current = lesson.value;
  useEffect(() => panel.current?.focus({ preventScroll: true }), [current]);
  if (!current) return null;
  const step = current.steps[page.value];
  const isLast = page.value === pageCount.value - 1;
  const following = neighbour(1);
  const onward = () => (!isLast ? turnTo(page.value + 1) : following ? startLesson(following) : leaveLesson());
  return (
    <section class="lesson" aria-label="Lesson" tabIndex={-1} ref={panel}>
      <div class="lesson-title">
        <h2>{current.title}</h2>
        <span class="aside">
          {step ? "Step" : isLast ? "Try it" : "Predict"} · {page.value + 1} of {pageCount.value}
        </span>
      </div>
      <div class="lesson-text" aria-live="polite">
        {step ? (
          <p>
            <Prose text={step.text} /> <Action />
          </p>
        ) : isLast ? (
          <Edit edit={current.edit} />
        ) : (
          <Question question={current.question} />
        )}
      </div>
      <div class="lesson-controls">
        <button type="button" class="button" aria-disabled={page.value === 0} onClick={() => turnTo(page.value - 1)}>
          Back
        </button>
        <button type="button" class="button is-primary" onClick={onward}>
          {!isLast ? "Next" : following ? "Next lesson" : "Finish"}
        </button>
        <IconButton icon="close" label="Leave the lesson" onClick={leaveLesson} />
      </div>
    </section>
  );
}

function Action() {
  const action = actionOfPage();
  if (!action) return null;
  return (
    <button type="button" class="button lesson-action" onClick={act}>
      {action.title}
    </button>
  );
}

function Question({ question: { ask, choices, correct, answer } }: Pick<Lesson, "question">) {
  const made = prediction.value;
  return (
    <>
      <p>
        <Prose text={ask} />
      </p>
      <div class="choices" role="group" aria-label="Your prediction">
        {choices.map((choice, index) => (
          <button type="button" class="button" aria-pressed={made === index} onClick={() => (prediction.value = index)}>
            {made !== undefined && index === correct && "✓ "}
            <Prose text={choice} />
          </button>
        ))}
      </div>
      {made !== undefined && (
        <p>
          {made !== REVEALED && <strong>{made === correct ? "Right. " : "Not quite. "}</strong>}
          <Prose text={answer} />
        </p>
      )}
    </>
  );
}

function Edit({ edit }: Pick<Lesson, "edit">) {
  return (
    <>
      <p>
        <Prose text={edit.text} />
      </p>
      <div class="choices">
        <span>
          Change <code>{edit.find.trim()}</code> to <code>{edit.replace.trim()}</code>
        </span>
        <Action />
      </div>
    </>
  );
}
