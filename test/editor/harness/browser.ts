import { chromium, type Browser } from "playwright-core";
import { requireChromium } from "./programs";

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: requireChromium(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}
