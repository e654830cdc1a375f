import { defineConfig, type Plugin } from "vite";
import { licenceNotices } from "../scripts/licences.js";

const licences: Plugin = {
  name: "licences",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "licences.txt", source: licenceNotices() });
  },
};

export default defineConfig({
  // Relative addresses let the site live under any path.
  base: "./",
  plugins: [licences],
  worker: { format: "es" },
  build: { target: "es2022" },
});
