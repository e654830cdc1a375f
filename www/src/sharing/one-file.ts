// The whole playground as one HTML file. The build and "Save as HTML" both write it with this.

export interface Parts {
  script: string;
  styles: string;
  /** The compiler's module, packed. */
  compiler: string;
  licences: string;
  /** The state that it opens with, as in a link; may be empty. */
  state: string;
}

/** Neither may appear in a script element. Both can only be in a string or a pattern, where the escape means the same. */
const inScript = (text: string) => text.replace(/<(\/script|!--)/gi, "\\x3C$1");
const asText = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function oneFile({ script, styles, compiler, licences, state }: Parts): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>lowerdeck</title>
<link rel="icon" href="data:,">
<style id="part-styles">${styles}</style>
<script id="part-state" type="text/plain">${state}</script>
<script id="part-compiler" type="text/plain">${compiler}</script>
<template id="part-licences">${asText(licences)}</template>
<script id="part-script" type="module">${inScript(script)}</script>
</head>
<body><noscript>The compiler runs in this page, so it needs JavaScript.</noscript></body>
</html>
`;
}
