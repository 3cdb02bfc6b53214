import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { upstreamsFor } from "../../src/recorder/upstreams";
import {
  ask,
  inputsOf,
  json,
  message,
  messageEvents,
  post,
  recordAgainst,
  send,
  serve,
  sse,
  startStream,
} from "./support";

const reply = (response) => json(response, message(100));

/** One uncompressed block in a zstd frame, as RFC 8878 lays it out. */
function zstdFrame(content) {
  const header = Buffer.from("28b52ffd0058000000", "hex");
  header.writeUIntLE(content.length * 8 + 1, 6, 3);
  return Buffer.concat([header, Buffer.from(content)]);
}

describe("passing through", () => {
  test("keeps the status, raw headers and bytes both ways", async () => {
    const headers = ["X-Mixed-Case", "a", "Set-Cookie", "a=1", "Set-Cookie", "b=2", "Content-Length", "3"];
    const bytes = Buffer.from([0xff, 0x00, 0xfe]);
    const run = await recordAgainst((response) => {
      response.sendDate = false;
      response.writeHead(418, "Short And Stout", headers).end(bytes);
    });

    const response = await post(`${run.anthropic}/v1/messages?beta=true`, bytes, {
      headers: { "X-Own": "b" },
    });

    expect([response.statusCode, response.statusMessage, response.body]).toEqual([
      418,
      "Short And Stout",
      bytes,
    ]);
    expect(response.rawHeaders).toEqual([...headers, "Connection", "keep-alive"]);
    expect(run.requests).toMatchObject([{ url: "/v1/messages?beta=true", body: bytes }]);
    expect(run.requests[0].rawHeaders.slice(0, 4)).toEqual(["Host", new URL(run.url).host, "X-Own", "b"]);
  });

  test("gives the agent each event before the next is sent, and its abort reaches the upstream", async () => {
    let closed;
    const first = sse(messageEvents(100).slice(0, 1));
    const run = await recordAgainst((response) => {
      closed = once(response, "close");
      startStream(response).write(first);
    });

    const response = await send(`${run.anthropic}/v1/messages`, ask());
    expect(String((await once(response, "data"))[0])).toBe(first);
    response.destroy();
    await closed;

    expect(await run.finish()).toMatchObject({
      turns: [],
      warnings: [{ message: expect.stringMatching(/gave up/) }],
    });
  });

  test("counts a stream that the agent leaves after its last event", async () => {
    const run = await recordAgainst((response) => startStream(response).write(sse(messageEvents(100))));
    const response = await send(`${run.anthropic}/v1/messages`, ask());
    await once(response, "data");
    response.destroy();

    expect(inputsOf(await run.finish())).toEqual([100]);
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["deflate", deflateRawSync],
    ["br", brotliCompressSync],
    ["zstd", zstdFrame],
  ])("passes and records bodies in %s", async (encoding, compress) => {
    const headers = { "content-encoding": encoding };
    const [asked, answered] = [ask(), message(100)].map((body) => compress(JSON.stringify(body)));
    const run = await recordAgainst((response) => response.writeHead(200, headers).end(answered));

    expect((await post(`${run.anthropic}/v1/messages`, asked, { headers })).body).toEqual(answered);
    expect(run.requests[0].body).toEqual(asked);
    expect(inputsOf(await run.finish())).toEqual([100]);
  });

  test("passes a call that cannot be recorded, and says so", async () => {
    const run = await recordAgainst(reply);
    const response = await post(`${run.anthropic}/v1/messages`, ask(), {
      headers: { "content-encoding": "gzip" },
    });

    expect(JSON.parse(response.body)).toEqual(message(100));
    await run.stop();
    expect(run.told).toEqual([expect.stringMatching(/not recorded/)]);
  });

  test("keeps base URLs that were set as upstreams, and writes nothing of them", async () => {
    const other = await serve(reply);
    const run = await recordAgainst(reply, (url) => ({
      env: {
        ANTHROPIC_BASE_URL: `${url.replace("//", "//name:hidden-1@")}/hidden-2/`,
        OPENAI_BASE_URL: `${other.url}/api/v1?key=hidden-3`,
      },
    }));

    await post(`${run.anthropic}/v1/messages?sig=hidden-4`, ask());
    await post(`${run.openAi}/chat/completions`, ask());

    expect(run.requests).toMatchObject([
      {
        url: "/hidden-2/v1/messages?sig=hidden-4",
        headers: { authorization: `Basic ${btoa("name:hidden-1")}` },
      },
    ]);
    expect(other.requests).toMatchObject([{ url: "/api/v1/chat/completions?key=hidden-3" }]);
    expect((await run.finish()).text).not.toContain("hidden");
  });

  test("adds /v1 to the API's paths alone", async () => {
    const run = await recordAgainst(reply);
    for (const path of ["/", "/api/hello", "/messages?beta=true", "/models"])
      await post(run.anthropic + path, {});

    expect(run.requests.map(({ url }) => url)).toEqual([
      "/",
      "/api/hello",
      "/v1/messages?beta=true",
      "/v1/models",
    ]);
  });

  test("keeps the last slash of a base URL, which a client may build on", async () => {
    const run = await recordAgainst(reply, (url) => ({
      env: { ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: `${url}/api/v1/` },
    }));
    await post(new URL("chat/completions", run.openAi), ask());

    expect(run.requests).toMatchObject([{ url: "/api/v1/chat/completions" }]);
  });

  test.each([
    ["", "/", "/v1", "/", "/"],
    ["/v1", "/", "/v1", "/", "/"],
    ["/gateway", "/gateway", "/gateway/v1", "/gateway", "/gateway"],
  ])("--upstream with the path '%s' suits every client", (path, ...expected) => {
    expect(Object.values(upstreamsFor({}, `http://127.0.0.1:1${path}`)).map((url) => url.pathname)).toEqual(
      expected,
    );
  });
});

describe("guards", () => {
  test.each([
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
    { host: "foreign.invalid" },
    { host: "127.0.0.1.foreign.invalid" },
  ])("refuses %o", async (headers) => {
    const run = await recordAgainst(reply);

    expect((await post(`${run.anthropic}/v1/messages`, ask(), { headers })).statusCode).toBe(403);
    expect(run.requests).toEqual([]);
  });

  test("no request target reaches another server", async () => {
    const other = await serve(reply);
    const run = await recordAgainst(reply);
    const { host, port } = new URL(run.anthropic);
    const raw = (start) => {
      const socket = connect(Number(port), "127.0.0.1");
      socket.write(`${start} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`);
      return text(socket);
    };
    const otherHost = new URL(other.url).host;

    expect(await raw(`GET ${other.url}/v1/messages`)).toMatch(/^HTTP\/1.1 403/);
    expect(await raw(`CONNECT ${otherHost}`)).toBe("");
    await raw(`GET //${otherHost}/v1/messages`);

    expect(run.requests.map(({ url }) => url)).toEqual([`//${otherHost}/v1/messages`]);
    expect(other.requests).toEqual([]);
  });
});
