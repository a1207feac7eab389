/** Simulates the devices that src/page/device.ts distinguishes. */

import { vi } from "vitest";

export interface Device {
  userAgent?: string;
  hasTouchScreen?: boolean;
  hasSmallScreen?: boolean;
  isFramed?: boolean;
  saveData?: boolean;
  coreCount?: number;
  memoryGb?: number;
}

/** Call before importing src/page/device.ts. The default is a desktop with four cores. */
export function stubDevice(device: Device = {}): void {
  vi.stubGlobal("navigator", {
    userAgent: device.userAgent ?? "",
    maxTouchPoints: device.hasTouchScreen ? 5 : 0,
    hardwareConcurrency: device.coreCount ?? 4,
    deviceMemory: device.memoryGb,
    connection: { saveData: device.saveData },
  });
  vi.stubGlobal("matchMedia", (query: string) => ({
    matches: Boolean(query.includes("pointer") ? device.hasTouchScreen : device.hasSmallScreen),
  }));
  if (device.isFramed) vi.stubGlobal("top", {});
}
