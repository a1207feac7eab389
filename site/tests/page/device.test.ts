import { expect, test, vi } from "vitest";
import { type Device, stubDevice } from "../support/fake_devices";

const WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)";
const PHONE = { hasTouchScreen: true, hasSmallScreen: true };

const formatIphoneAgent = (version: string, browser: string) =>
  `Mozilla/5.0 (iPhone; CPU iPhone OS ${version} like Mac OS X) ${WEBKIT} ${browser} Mobile/15E148 Safari/604.1`;
const formatMacAgent = (browser: string) =>
  `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${WEBKIT} ${browser} Safari/605.1.15`;

function importOnDevice(device: Device) {
  vi.resetModules();
  stubDevice(device);
  return import("../../src/page/device");
}

test.each([
  ["iPhone 18.3", true, formatIphoneAgent("18_3_1", "Version/18.3"), true],
  ["Chrome on iPhone 18.5", true, formatIphoneAgent("18_5", "CriOS/137.0.7151.79"), true],
  ["iPad 18.0", true, formatMacAgent("Version/18.0"), true],
  ["an iPad's web view", true, formatMacAgent(""), true],
  ["iPhone 18.6", false, formatIphoneAgent("18_6", "Version/18.6"), true],
  ["iPad 26", false, formatMacAgent("Version/26.0"), true],
  ["Safari 18.3 on a Mac", false, formatMacAgent("Version/18.3"), false],
])("hasWasmGcBug on %s is %s", async (_, expected, userAgent, hasTouchScreen) => {
  const { hasWasmGcBug } = await importOnDevice({ userAgent, hasTouchScreen });
  expect(hasWasmGcBug()).toBe(expected);
});

test.each([
  [{}, false, true],
  [PHONE, true, false],
  [{ hasTouchScreen: true }, false, false],
  [{ isFramed: true }, true, false],
  [{ saveData: true }, true, true],
  [{ coreCount: 1 }, false, false],
  [{ memoryGb: 2 }, false, false],
])("on %j, shouldDeferRuntime is %s and supportsSecondWorker is %s", async (device, ...expected) => {
  const { shouldDeferRuntime, supportsSecondWorker } = await importOnDevice(device);
  expect([shouldDeferRuntime, supportsSecondWorker]).toEqual(expected);
});

test.each([
  [PHONE, true],
  [{ ...PHONE, saveData: true }, false],
  [{ ...PHONE, isFramed: true }, false],
  [{}, false],
])("on %j, a scroll resolves firstScrollOnPhone: %s", async (device, expected) => {
  const { firstScrollOnPhone } = await importOnDevice(device);
  dispatchEvent(new Event("scroll"));
  expect((await Promise.race([firstScrollOnPhone, "pending"])) !== "pending").toBe(expected);
});
