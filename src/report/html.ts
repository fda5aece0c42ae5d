import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../paths.ts";

/**
 * A page that needs nothing but itself. `script` names a bundle in `dist/`. All that users wrote travels as JSON
 * and is put into the page as text; the policy allows our one script and no other.
 */
export function htmlPage(title: string, script: string, data: unknown): string {
  const [code, style] = [`${script}.js`, "style.css"].map((name) =>
    readFileSync(packagePath(`dist/pages/${name}`), "utf8"),
  );
  const hash = createHash("sha256").update(code).digest("base64");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; connect-src 'self'; script-src 'sha256-${hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${code}</script>
</body>
</html>
`;
}
