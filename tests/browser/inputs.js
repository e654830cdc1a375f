// IR of any size.

const upTo = (count, each) => Array.from({ length: count }, (_, index) => each(index));

/** A loop of arithmetic, loads and stores that takes exactly `lines` lines. */
function loop(name, lines) {
  const count = lines - 12;
  const body = upTo(count, (index) => {
    const [result, last, earlier] = [index + 1, index, Math.max(0, index - 3)].map((number) => `%v${number}`);
    const operations = [`add i32 ${last}, ${index + 1000}`, `mul i32 ${last}, ${earlier}`, "load volatile i32, ptr %p"];
    return `  ${result} = ${operations[index % 4] ?? `xor i32 ${last}, %v${index - 1}`}`;
  });
  return `define i32 @${name}(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %v0 = phi i32 [ %n, %entry ], [ %v${count}, %loop ]
${body.join("\n")}
  store i32 %v${count}, ptr %p
  %more = icmp ne i32 %v${count}, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %v${count}
}

`;
}

export const manyFunctions = (count, lines) => upTo(count, (index) => loop(`f${index}`, lines)).join("");

export function chainOfBlocks(count) {
  const block = (index) =>
    `b${index}:\n  store volatile i32 ${index}, ptr %p\n  br i1 %c, label %b${index + 1}, label %b${Math.min(index + 2, count)}\n`;
  return `define void @chain(ptr %p, i1 %c) {\n${upTo(count, block).join("")}b${count}:\n  ret void\n}\n`;
}
