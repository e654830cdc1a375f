// C through the package: several inputs, headers and macros, and where a trap is blamed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "lowerdeck";

const MAIN = `#include <stdio.h>
#include "share.h"
int main(void) { printf("%d\\n", share(PEOPLE)); }`;
const SHARE = '#include "share.h"\nint share(int people) {\n  return CAKES / people;\n}';
const INPUTS = [
  { filename: "main.c", source: MAIN },
  { filename: "share.c", source: new TextEncoder().encode(SHARE) },
];
const headers = { "share.h": "#pragma once\n#define CAKES 12\nint share(int);" };

test("several inputs run as one program, with the headers and macros that are given", async () => {
  assert.equal((await run(INPUTS, { headers, defines: { PEOPLE: "4" } })).stdout, "3\n");
});

test("a trap names the file and the line that it is in", async () => {
  const { errors } = await run(INPUTS, { headers, defines: { PEOPLE: "0" }, optLevel: 0 }).catch((error) => error);
  assert.deepEqual([errors[0].location.file, errors[0].location.line], ["share.c", 3]);
  assert.match(errors[0].text, /line 3/);
});
