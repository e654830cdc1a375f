import type { Options } from "lowerdeck";
import { processorOf } from "../model/targets";
import type { Config } from "../state/state";

export const C_FILENAME = "main.c";

export function optionsOf({ language, target, features, selector, optLevel, disabledRules, flags }: Config): Options {
  return {
    ...(language === "c" && { language, filename: C_FILENAME }),
    target: target || undefined,
    features: features.split(/[\s,]+/).filter(Boolean),
    selector,
    optLevel,
    flags: [
      "-explain-declined",
      ...disabledRules.map((id) => `-disable-rule=${id}`),
      ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`),
    ],
  };
}

/** For running as wasm32, where another target's features mean nothing. */
export function runOptionsOf(config: Config): Options {
  return optionsOf(
    processorOf(config.target) === "wasm32" ? config : { ...config, target: "wasm32-lp64", features: "" },
  );
}
