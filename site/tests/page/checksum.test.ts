import { expect, test } from "vitest";
import { computeChecksum } from "../../src/page/checksum";

test.each([
  ["", 0x811c9dc5],
  ["a", 0xe40c292c],
  ["foobar", 0xbf9cf968],
])("computeChecksum matches the published FNV-1a hash of %j", (text, expected) => {
  expect(computeChecksum(text)).toBe(expected.toString(36));
});
