// JSON in the browser's storage, which can be full, or forbidden altogether.

function storeIn(name: "localStorage" | "sessionStorage") {
  const attempt = <Value>(use: (storage: Storage) => Value): Value | undefined => {
    try {
      return use(window[name]);
    } catch {
      return undefined;
    }
  };
  return {
    /** Nothing if the key is missing, or if `check` throws. */
    read: <Value>(key: string, check: (data: unknown) => Value) =>
      attempt((storage) => check(JSON.parse(storage.getItem(key) ?? ""))),
    /** Says whether the browser took it. */
    write: (key: string, data: unknown) =>
      attempt((storage) => {
        storage.setItem(key, JSON.stringify(data));
        return true;
      }) ?? false,
    remove: (key: string) => attempt((storage) => storage.removeItem(key)),
    keys: (prefix: string) => attempt((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix))) ?? [],
  };
}

/** Shared by all tabs, and kept for good. */
export const browserStore = storeIn("localStorage");
/** This tab's own. It lasts through a reload. */
export const tabStore = storeIn("sessionStorage");
