// The compiler's own thread. Answers each request with one trace.

import { initialize, trace, type Trace, type TraceOptions } from "lowerdeck";

export interface Request {
  source: string;
  options: TraceOptions;
}

function answer({ source, options }: Request): Trace {
  const result = trace(source, options);
  // An edit may have renamed or removed the chosen function.
  const isGone = options.function !== undefined && !result.functions.includes(options.function);
  return isGone ? trace(source, { ...options, function: undefined }) : result;
}

self.onmessage = ({ data }: MessageEvent<Request>) => {
  initialize()
    .then(() => self.postMessage(answer(data)))
    .catch(reportError);
};
