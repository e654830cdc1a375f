// Runs one module to its end in the simulator, and prints what it wrote.

import { readFileSync } from "node:fs";
import { simulate } from "lowerdeck";

const machine = await simulate(readFileSync(process.argv[2]));
const stop = machine.run();
process.stdout.write(machine.stdout);
if (stop.reason !== "exit") throw new Error(stop.message.text);
