// The stepped analyses, on functions whose answers are known.

import assert from "node:assert/strict";
import { shows, suite } from "./suite.js";

const POWER = `define i32 @power(i32 %base, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %result = phi i32 [ 1, %entry ], [ %product, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %product = mul i32 %result, %base
  %next = add i32 %i, 1
  br label %test
done:
  ret i32 %result
}`;

const rowsOf = (table) =>
  table.locator("tbody tr").evaluateAll((rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent)));

suite("analyses", (test) => {
  const open = async (user, page, stage, title) => {
    await user.stage(stage);
    await user.choose("Analysis", title);
    const table = page.getByRole("table", { name: title });
    await table.waitFor();
    return rowsOf(table);
  };

  test("a loop has its dominators, frontiers and induction variable", async (user, page) => {
    await user.type(POWER);
    assert.deepEqual((await open(user, page, "Input", "Dominators")).sort(), [
      ["body", "test", "test"],
      ["done", "test", "none"],
      ["entry", "", "none"],
      ["test", "entry", "test"],
    ]);
    const [[header, blocks, basic]] = await open(user, page, "Input", "Loops");
    assert.deepEqual([header, blocks, basic], ["test", "test, body", "%i"]);
  });

  test("values that interfere have different registers", async (user, page) => {
    await user.type(POWER);
    const rows = await open(user, page, "Allocate", "Interference");
    const registers = new Map(rows.map(([value, , register]) => [value, register]));
    const [, neighbours] = rows.find(([value]) => value === "%base");
    assert.match(neighbours, /%n/);
    for (const other of neighbours.split(", ")) assert.notEqual(registers.get(other), registers.get("%base"));
  });

  test("a block names the block of the IR that it came from, though C's lines span several", async (user) => {
    await user.type("void warn(void);\nvoid check(int a) { if (a) warn(); warn(); warn(); }");
    await user.stage("Translate");
    await user.press("Text");
    await shows(user.view.locator(".block-label"), /bb\.0:from %entry/);
  });
});
