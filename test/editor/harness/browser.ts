import { chromium, type Browser } from "playwright-core";
import { requirePrograms } from "./programs";

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: requirePrograms().chromium,
    args: ["--disable-gpu", "--disable-quic"],
  });
}
