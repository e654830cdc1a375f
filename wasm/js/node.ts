// The entry point for Node.

import { useNode } from "./platform/node.js";

useNode(new URL("../pkg/lowerdeck_bg.wasm", import.meta.url));

export * from "./api.js";
export { simulate } from "./simulation/machine.js";
