// @vitest-environment node

import { expect, test } from "vitest";
import { OutputLimiter } from "../../../src/runtime/worker/user_code";

test("OutputLimiter truncates each run's output at 10,000 characters", () => {
  const outputs: string[] = [];
  const limiter = new OutputLimiter((text) => outputs.push(text));
  const writeText = (text: string) => limiter.write(new TextEncoder().encode(text));
  limiter.reset();
  expect([writeText("a".repeat(9998)), writeText("bcde"), writeText("f")]).toEqual([9998, 4, 1]);
  limiter.reset();
  writeText("next run");
  expect(outputs.slice(1)).toEqual(["bc\n… and the rest is left out.", "next run"]);
});
