import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site live under any path.
  base: "./",
  worker: { format: "es" },
  build: { target: "es2022" },
});
