// What this page is made of: elements of its own if it is the one file, and else files beside it.

import compilerAddress from "lowerdeck/lowerdeck.wasm?url";
import type { Parts } from "./one-file";
import { pack } from "./packing";

export function ownPart(name: keyof Parts): string | undefined {
  const element = document.getElementById(`part-${name}`);
  return (element instanceof HTMLTemplateElement ? element.content : element)?.textContent ?? undefined;
}

export const isOneFile = document.getElementById("part-compiler") !== null;

export async function fetchFile(address: string | undefined): Promise<Response> {
  const response = await fetch(address ?? "");
  if (!response.ok) throw new Error(`a part of the page could not be loaded: status ${response.status}`);
  return response;
}

export const fetchCompiler = () => fetchFile(compilerAddress);

const textAt = async (address: string | undefined) => (await fetchFile(address)).text();

export async function gatherParts(state: string): Promise<Parts> {
  return {
    script: ownPart("script") ?? (await textAt(document.querySelector<HTMLScriptElement>("script[src]")?.src)),
    styles: ownPart("styles") ?? (await textAt(document.querySelector<HTMLLinkElement>("[rel=stylesheet]")?.href)),
    compiler: ownPart("compiler") ?? (await pack(new Uint8Array(await (await fetchCompiler()).arrayBuffer()))),
    licences: ownPart("licences") ?? (await textAt("./licences.txt")),
    state,
  };
}
