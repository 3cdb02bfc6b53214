import { randomBytes } from "node:crypto";

export interface EditorPageParts {
  scriptUri: string;
  styleUri: string;
  cspSource: string;
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function newNonce(): string {
  return randomBytes(16).toString("hex");
}

/** Denies everything that does not carry the nonce. The toolkit reads `csp-nonce` for its own styles. */
export function pageHead(nonce: string, ...styleSources: string[]): string {
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    ["style-src", ...styleSources, `'nonce-${nonce}'`].join(" "),
  ].join("; ");
  return `<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${escapeHtml(policy)}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">`;
}

/** The page of the editor's webview. It holds no data: that comes by message. */
export function editorPage({ scriptUri, styleUri, cspSource }: EditorPageParts): string {
  const nonce = newNonce();
  return `<!doctype html>
<html lang="en">
<head>
${pageHead(nonce, cspSource)}
<title>Context Budget</title>
<link rel="stylesheet" href="${escapeHtml(styleUri)}">
</head>
<body>
<script nonce="${nonce}" src="${escapeHtml(scriptUri)}"></script>
</body>
</html>
`;
}
