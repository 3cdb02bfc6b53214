import { expect, test } from "vitest";
import { editorPage } from "../../src/view/page";
import { standalonePage } from "../../src/view/standalone";
import { pageData, ThreadSketch } from "../webview/synthetic";

const EDITOR = { scriptUri: "view.js", styleUri: "view.css", cspSource: "'self'" };
const policyOf = (html: string) => /Content-Security-Policy" content="(.*?)"/.exec(html)[1];
const dataOf = (html: string) => JSON.parse(/id="data">(.*?)<\/script>/s.exec(html)[1]);

function privateData() {
  const sketch = new ThreadSketch("main", 2);
  sketch.thread.title = "private task";
  sketch.add({
    kind: "injected",
    label: "private/NOTES.md",
    tokens: 9,
    firstTurn: 1,
    text: "private </script><!--",
  });
  sketch.call(1, "read", 5000, "private arguments", { text: "private payload" });
  const data = pageData(sketch);
  data.document.transcript.warnings.push({ message: 'Unexpected "private"', line: 3 });
  return data;
}

test.each([
  ["the editor's page", () => editorPage(EDITOR)],
  ["the self-contained page", () => standalonePage({ data: privateData(), script: "", style: "" })],
])("%s allows scripts only by a fresh nonce", (_name, write) => {
  expect(policyOf(write())).toMatch(/^default-src 'none';.* script-src 'nonce-\w{32}';/);
  expect(policyOf(write())).not.toContain("unsafe");
  expect(policyOf(write())).not.toBe(policyOf(write()));
});

test("text comes back from the page as it went in", () => {
  const data = privateData();
  expect(dataOf(standalonePage({ data, script: "", style: "" }))).toEqual(data);
});

test("a page without payloads has no text or folder, and keeps tools and numbers", () => {
  const html = standalonePage({ data: { ...privateData(), payloads: null }, script: "", style: "" });
  const { files, threads, warnings } = dataOf(html).document.transcript;
  expect(html).not.toContain("private");
  expect(files).toEqual(["synthetic.jsonl"]);
  expect(threads[0].blocks[2]).toMatchObject({ label: "read", tokens: 5000 });
  expect(warnings).toMatchObject([{ line: 3 }]);
});

test("the script cannot close its own element, and asks for no source map", () => {
  const script = 'show("</SCRIPT><!--");\n//# sourceMappingURL=view.js.map';
  const html = standalonePage({ data: privateData(), script, style: "/*# sourceMappingURL=view.css.map */" });
  expect(html).toContain('show("\\x3c/SCRIPT>\\x3c!--");');
  expect(html).not.toContain("sourceMappingURL");
});
