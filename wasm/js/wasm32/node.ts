// `lowerdeck/wasm32` for Node. scripts/build-bundles.js gives it its own copy of all that it imports.

import { useNode } from "../platform/node.js";

useNode(new URL("../../pkg/wasm32/lowerdeck_bg.wasm", import.meta.url));

export * from "../api.js";
