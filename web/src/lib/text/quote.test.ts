import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { shellQuote } from "./quote";

test.each(["sentinel", "Night Owl", "it's", "$(echo hi) `echo hi` $HOME", '"; echo hi #', "~ * \\", ""])(
  "a shell reads %j back as it was",
  (text) => {
    expect(execFileSync("sh", ["-c", `printf '<%s>' ${shellQuote(text)}`], { encoding: "utf8" })).toBe(
      `<${text}>`,
    );
  },
);
