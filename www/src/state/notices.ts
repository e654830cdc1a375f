// What the page has to say about itself, rather than about the input.

import { signal } from "@preact/signals";

export interface Announcement {
  text: string;
  action?: { title: string; run: () => void };
}

export const announcement = signal<Announcement | undefined>(undefined);

export function announceFailure(what: string, error: unknown): void {
  announcement.value = { text: `${what}: ${error instanceof Error ? error.message : String(error)}.` };
}
