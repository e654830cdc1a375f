import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";
import { licenceNotices } from "../scripts/licences.js";
import { oneFile } from "./src/sharing/one-file.js";
import { pack } from "./src/sharing/packing.js";

/** Adds the licence notices, the service worker and the one-file page to the site. */
const extras: Plugin = {
  name: "extras",
  enforce: "post",
  async generateBundle(_, bundle) {
    const files = Object.entries(bundle).map(([name, file]) => {
      return { name, bytes: Buffer.from(file.type === "chunk" ? file.code : file.source) };
    });
    const only = (extension: string) => {
      const [file, other] = files.filter(({ name }) => name.endsWith(extension));
      return file && !other ? file.bytes : this.error(`the one-file page needs exactly one ${extension} file`);
    };
    const emit = (fileName: string, source: string) => this.emitFile({ type: "asset", fileName, source });

    const licences = licenceNotices();
    emit("licences.txt", licences);
    const [script, styles, compiler] = [String(only(".js")), String(only(".css")), await pack(only(".wasm"))];
    emit("lowerdeck.html", oneFile({ script, styles, compiler, licences, state: "" }));

    const kept = ["licences.txt", ...files.map(({ name }) => (name === "index.html" ? "./" : name))];
    const version = files.reduce((hash, { bytes }) => hash.update(bytes), createHash("sha256")).digest("hex");
    const worker = readFileSync(new URL("service-worker.js", import.meta.url), "utf8");
    emit("service-worker.js", `const FILES = ${JSON.stringify(kept)};\nconst VERSION = "${version}";\n${worker}`);
  },
};

export default defineConfig({
  // Relative addresses let the site live under any path.
  base: "./",
  plugins: [extras],
  // A page that is opened from a file can only start classic workers, from text that it holds.
  worker: { format: "iife" },
  build: {
    target: "es2022",
    assetsInlineLimit: (file) => !file.endsWith(".wasm"),
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
  },
});
