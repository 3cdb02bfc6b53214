// Real clients, which read their base URL from the environment as they do under `record`.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { generateText } from "ai";
import OpenAI from "openai";
import { afterEach, describe, expect, test, vi } from "vitest";
import { routeFor } from "../../src/recorder/route";
import { upstreamsFor } from "../../src/recorder/upstreams";
import { ask, json, KEY, post, recordAgainst } from "../recorder/support";

const generate = (model) => generateText({ model, prompt: "Hello", maxOutputTokens: 9, maxRetries: 0 });
/** Each beside the path that its provider's reference gives. */
const CLIENTS = {
  "Anthropic's SDK": ["/v1/messages", () => new Anthropic({ apiKey: KEY }).messages.create(ask())],
  "OpenAI's SDK": ["/v1/chat/completions", () => new OpenAI({ apiKey: KEY }).chat.completions.create(ask())],
  "the AI SDK for Anthropic": [
    "/v1/messages",
    () => generate(createAnthropic({ apiKey: KEY })("test-model")),
  ],
  "the AI SDK for OpenAI": ["/v1/responses", () => generate(createOpenAI({ apiKey: KEY })("test-model"))],
  "a client that adds /v1 for OpenAI": [
    "/v1/chat/completions",
    async () => {
      const base = process.env.OPENAI_BASE_URL.replace(/\/$/, "");
      return post(`${base}/v1/chat/completions`, ask());
    },
  ],
};

// Only the path matters here, and one refusal suits every client.
const refuse = (response) => json(response, { error: { message: "Synthetic" } }, 418);

afterEach(() => vi.unstubAllEnvs());

describe.each(Object.entries(CLIENTS))("%s", (_name, [documented, call]) => {
  async function callAt(anthropic, openAi) {
    vi.stubEnv("ANTHROPIC_BASE_URL", anthropic);
    vi.stubEnv("OPENAI_BASE_URL", openAi);
    const { status, statusCode } = await call().catch((error) => error);
    expect(status ?? statusCode).toBe(418);
  }

  test.each([
    ["", ""],
    ["/v1", ""],
    ["/v1/", ""],
    ["/gateway", "/gateway"],
    ["/gateway/v1", "/gateway"],
  ])("reaches the provider's path under --upstream '%s'", async (path, prefix) => {
    const run = await recordAgainst(refuse, (url) => ({ upstream: url + path }));
    await callAt(run.anthropic, run.openAi);

    expect(run.requests.map(({ url }) => url)).toEqual([prefix + documented]);
    expect((await run.stop()).calls).toBe(1);
  });

  test.each(["", "/", "/v1", "/v1/", "/gateway", "/gateway/v1", "/v1/account/anthropic"])(
    "reaches the same path as it does alone from the base URL '%s'",
    async (path) => {
      const run = await recordAgainst(refuse, (url) => ({
        env: { ANTHROPIC_BASE_URL: url + path, OPENAI_BASE_URL: url + path },
      }));
      await callAt(run.url + path, run.url + path);
      await callAt(run.anthropic, run.openAi);

      const [alone, recorded] = run.requests.map(({ url }) => url);
      expect(recorded).toBe(alone);
      expect((await run.stop()).calls).toBe(1);
    },
  );
});

test.each([undefined, "", "https://api.anthropic.com", "https://api.anthropic.com/"])(
  "with the base URL %j, the AI SDK's path at Anthropic is unchanged",
  async (own) => {
    const asked = [];
    // Nothing is sent.
    const fetch = async (url) => (asked.push(new URL(url).pathname), new Response("", { status: 418 }));
    const route = routeFor(
      "ANTHROPIC_BASE_URL",
      upstreamsFor({ ANTHROPIC_BASE_URL: own }).ANTHROPIC_BASE_URL,
      own,
    );
    for (const base of [own || undefined, `http://127.0.0.1${route.basePath}`]) {
      vi.stubEnv("ANTHROPIC_BASE_URL", base);
      await expect(generate(createAnthropic({ apiKey: KEY, fetch })("test-model"))).rejects.toThrow();
    }

    expect([asked[0], route.pathFor(asked[1], route.upstreamFor({}))]).toEqual([
      "/v1/messages",
      "/v1/messages",
    ]);
  },
);
