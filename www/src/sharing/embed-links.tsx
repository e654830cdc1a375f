// An embed's ways out: to the whole playground with the reader's edits, and back to what its author wrote.

import { useEffect, useState } from "preact/hooks";
import { currentBookmark } from "../lessons/progress";
import { state } from "../state/store";
import { workId } from "../state/work";
import { followAddress } from "./arrival";
import { encodeShared } from "./link";

export function EmbedLinks() {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    let isCurrent = true;
    const shared = { state: state.value, bookmark: currentBookmark() };
    void encodeShared(shared).then((text) => isCurrent && setFragment(`#${text}`));
    return () => void (isCurrent = false);
  }, [state.value]);
  return (
    <>
      {workId.value !== undefined && (
        <button type="button" onClick={followAddress}>
          Start again
        </button>
      )}
      <a href={location.pathname + fragment} target="_blank" rel="noopener">
        Open in lowerdeck
      </a>
    </>
  );
}
