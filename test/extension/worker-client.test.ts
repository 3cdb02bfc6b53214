import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { failureMessage } from "../../src/extension/failures";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { WorkerClient } from "../../src/extension/worker/client";
import { InputError } from "../../src/model/input-error";
import { withChanges } from "../../src/view/transcript-changes";
import { CALLS, progressMessage, syntheticLog } from "../editor/synthetic-log";

const scratch = mkdtempSync(join(tmpdir(), "context-budget-worker-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function scratchFile(name: string, content: string) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

function start(script: string, listener = {}, memoryMb?) {
  const client = new WorkerClient(script, listener, memoryMb);
  onTestFinished(() => client.stop());
  return client;
}

const workerThatRuns = (code: string) =>
  scratchFile("scripted.cjs", `require("node:worker_threads").parentPort.on("message", () => { ${code} });`);

describe("a worker that ends", () => {
  test.for([
    ['throw new Error("broken")', "broken"],
    ["process.exit(3)", "status 3"],
  ])("by %s fails every call and is reported once", async ([code, message]) => {
    const onCrash = vi.fn();
    const client = start(workerThatRuns(code), { onCrash });
    const waiting = [client.call("load", "file"), client.call("search", "main", "text")];
    await Promise.all(waiting.map((call) => expect(call).rejects.toThrow(message)));
    await expect(client.call("payload", "main", 0)).rejects.toThrow(message);
    expect(onCrash).toHaveBeenCalledOnce();
  });

  test("because it is stopped in an endless loop fails its call and is no crash", async () => {
    const onCrash = vi.fn();
    const announce = `require("node:worker_threads").parentPort.postMessage(${progressMessage(0.5)});`;
    const client = start(workerThatRuns(`${announce} for (;;);`), {
      onCrash,
      onProgress: () => client.stop(),
    });
    await expect(client.call("load", "file")).rejects.toThrow(InputError);
    expect(onCrash).not.toHaveBeenCalled();
  });
});

describe("the real worker", () => {
  const script = join(scratch, "worker.cjs");
  buildSync({
    entryPoints: ["src/extension/reading/worker.ts"],
    outfile: script,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
  });

  /** Rejects with what the worker says of a file that it cannot read. */
  function follow(path: string, listener = {}, memoryMb?) {
    return new Promise((resolve, reject) => {
      const onUpdate = (outline) => resolve({ client, outline });
      const client = start(
        script,
        { ...listener, onUpdate, onUnreadable: reject, onCrash: reject },
        memoryMb,
      );
      client.call("follow", path).catch(reject);
    });
  }

  test("reads a transcript with progress, then answers for its payloads", async () => {
    const onProgress = vi.fn();
    const { client } = await follow(scratchFile("run", syntheticLog()), { onProgress });
    const changes = async (chart) =>
      JSON.parse(gunzipSync(await client.call("changesFor", chart)).toString());
    const [thread] = withChanges(undefined, await changes(1)).threads;
    expect((await changes(1)).threads[0].turns).toEqual({ length: 6, changed: [] });
    expect((await changes(2)).threads[0].turns.changed).toHaveLength(6);
    const { id } = thread.blocks.find((block) => block.result && block.label === "fetch_report");

    expect(thread.turns).toHaveLength(6);
    expect(onProgress).toHaveBeenCalled();
    expect(await client.call("payload", thread.id, id)).toBe(CALLS[1].text);
    expect(await client.call("search", thread.id, "north")).toEqual([id]);
    await expect(client.call("payload", thread.id, 9999)).rejects.toThrow();
  });

  test("that runs out of memory says so, and the next file opens", async () => {
    const onCrash = vi.fn();
    const wide = scratchFile("wide", `{"a":[${"{},".repeat(20_000)}{}]}\n`.repeat(900));
    const failure = await follow(wide, {}, 64).catch((error) =>
      error instanceof Error ? failureMessage(error) : error,
    );
    expect(failure).toMatch(/memory/);

    const hoarder = start(
      workerThatRuns("for (const all = []; ; ) all.push(Array(1e4).fill(0));"),
      { onCrash },
      64,
    );
    expect(await hoarder.call("load", "file").catch(failureMessage)).toContain("not enough memory");
    expect(onCrash).toHaveBeenCalledOnce();

    const { outline } = await follow(scratchFile("next", syntheticLog()));
    expect(outline.threadCount).toBe(1);
  });

  test("works out problems, evidence and the turn to count, so that the host needs no transcript", async () => {
    const { client } = await follow(scratchFile("run", syntheticLog()));
    const turnsOver = async (toolResult) =>
      (await client.call("problems", { ...DEFAULT_BUDGETS, toolResult })).map(({ place }) => place.turn);
    expect([await turnsOver(2000), await turnsOver(8000)]).toEqual([[4, 2], [4]]);
    expect((await client.call("evidence"))[0]).toMatchObject({ tool: "read_archive", carriedTokens: 24_000 });
    expect(await client.call("findCountTarget", {})).toMatchObject({ turn: 6, model: "claude-sonnet-4-5" });
  });

  test("refuses what is no transcript with a message for the user", async () => {
    const client = start(script);
    const recipe = scratchFile("recipe.json", '{ "flour": 500 }');
    expect(await client.call("looksLikeTranscript", recipe)).toBe(false);
    await expect(follow(recipe)).rejects.toMatch(/not a transcript/);
    await expect(client.call("search", "main", "flour")).rejects.toThrow(InputError);
  });
});
