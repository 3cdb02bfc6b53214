/** The chart and the toolkit both read their colours again when the body's class changes, as in the editor. */
export function followColorScheme(): void {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    document.body.className = dark.matches ? "vscode-dark" : "vscode-light";
  };
  dark.addEventListener("change", apply);
  apply();
}
