// Finds the service of a home folder. Node only.

import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { Code, ConnectError } from "@connectrpc/connect";
import { createReverie, type Reverie } from "./client.js";

export interface LocalOptions {
  /** Default: `REVERIE_HOME`, or else `~/.reverie`. */
  home?: string;
  /** Whose token to use. Default: agent. */
  role?: "agent" | "owner";
}

/** Connects to a service that is already running. Call it again after a restart, since the port may change. */
export async function connectLocal({ home, role = "agent" }: LocalOptions = {}): Promise<Reverie> {
  const given = home || process.env.REVERIE_HOME || "~/.reverie";
  const folder = resolve(given.replace(/^~(?=$|[/\\])/, homedir));
  return createReverie({ url: await readUrl(folder), token: await readToken(folder, role) });
}

async function readUrl(folder: string): Promise<string> {
  try {
    const { http_url, pid } = JSON.parse(await readFile(join(folder, "service.json"), "utf8"));
    // A killed service leaves the file behind, and whoever has its port now must not get the token.
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return new URL(http_url).origin;
  } catch (cause) {
    const message = `Reverie is not running in ${folder}; start it with \`reverie serve\``;
    throw new ConnectError(message, Code.Unavailable, undefined, undefined, cause);
  }
}

async function readToken(folder: string, role: string): Promise<string> {
  const file = join(folder, `${role}.token`);
  try {
    // trim() drops a byte order mark too.
    return (await readFile(file, "utf8")).trim();
  } catch (cause) {
    const message = `cannot read ${file}; if it is missing, restart the service to get a new one`;
    throw new ConnectError(message, Code.Unauthenticated, undefined, undefined, cause);
  }
}
