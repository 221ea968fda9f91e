// Writes src/gen from the proto. With --check, fails if it is stale and changes nothing.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";

function generate(root) {
  // buf comes with the repository's Python environment, which may not be active.
  const PATH = [resolve("../../.venv/bin"), process.env.PATH].join(delimiter);
  execFileSync("buf", ["generate", "--output", root], { env: { ...process.env, PATH }, stdio: "inherit" });
}

function generated(root) {
  const folder = join(root, "src", "gen");
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
  return new Map(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

if (process.argv.includes("--check")) {
  const fresh = mkdtempSync(join(tmpdir(), "reverie-"));
  try {
    generate(fresh);
    if (!isDeepStrictEqual(generated(fresh), generated("."))) {
      console.error("src/gen is stale: run `npm run generate` in clients/typescript");
      process.exitCode = 1;
    }
  } finally {
    rmSync(fresh, { recursive: true });
  }
} else {
  generate(".");
}
