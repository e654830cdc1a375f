// The choice of the function to follow.

import { useMemo, useState } from "preact/hooks";
import { counted } from "../model/collections";
import { showFunction } from "../state/editing";
import { trace } from "../state/results";
import { chosen } from "../state/store";
import { Popover, Select, closePopover } from "../ui/controls";

/** A shorter list needs no search. */
const MIN_SEARCHED = 10;
const MAX_LISTED = 100;

export function Functions() {
  const { functions = [], function: shown = "" } = trace.value ?? {};
  const value = functions.includes(chosen.function.value) ? chosen.function.value : shown;
  // A large module has thousands, and most edits change none of them.
  return useMemo(
    () => (
      <div class="functions">
        <Select
          label="Function"
          value={value}
          choices={functions.map((name) => [name, `@${name}`])}
          onChange={showFunction}
        />
        {functions.length >= MIN_SEARCHED && <Finder functions={functions} />}
      </div>
    ),
    [value, JSON.stringify(functions)],
  );
}

function choose(name: string | undefined): void {
  if (name === undefined) return;
  closePopover();
  showFunction(name);
}

function Finder({ functions }: { functions: string[] }) {
  const [filter, setFilter] = useState("");
  const wanted = filter.trim().replace(/^@/, "").toLowerCase();
  const isExact = (name: string) => Number(name.toLowerCase() === wanted);
  const found = functions.filter((name) => name.toLowerCase().includes(wanted)).sort((a, b) => isExact(b) - isExact(a));
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    // The focus goes back to the button, which the same key would press.
    event.preventDefault();
    choose(found[0]);
  };
  return (
    <Popover label="Search the names" icon="search" isQuiet>
      <div class="finder">
        <input
          type="search"
          autofocus
          aria-label="Part of a name"
          placeholder="Part of a function's name"
          onInput={(event) => setFilter(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <ul class="choice-list scroller">
          {found.slice(0, MAX_LISTED).map((name) => (
            <li>
              <button type="button" onClick={() => choose(name)}>
                <code>@{name}</code>
              </button>
            </li>
          ))}
        </ul>
        <output class="aside">
          {found.length > MAX_LISTED && `The first ${MAX_LISTED} of `}
          {counted(found.length, "function")}
        </output>
      </div>
    </Popover>
  );
}
