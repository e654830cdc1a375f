// Real output of clang and rustc, each with the program that it came from. `npm run gallery` makes it anew.

const FILES = import.meta.glob<string>("../../gallery/*", { query: "?raw", import: "default", eager: true });

const TITLES = {
  "crc.c": "C: a checksum",
  "brighten.c": "C: a vectorised loop",
  "shapes.cpp": "C++: a virtual call that may throw",
  "digits.rs": "Rust: checked arithmetic",
};

export const GALLERY = Object.entries(TITLES).map(([file, title]) => ({
  file,
  title,
  program: FILES[`../../gallery/${file}`] ?? "",
  source: FILES[`../../gallery/${file}.ll`] ?? "",
}));
