// Remembers a decision, ingests a conversation and recalls from both. docs/typescript.md says how to run it.

import { connectLocal } from "reverie-memory/node";

const reverie = await connectLocal();
const project = process.argv[2] ?? "shop";

const saved = await reverie.memory.remember({
  text: "We chose Postgres for billing.",
  kind: "decision",
  project,
});
// A write may be held for review or rejected, and neither is an error.
console.log(saved.committed ? `remembered: ${saved.outcome}` : `${saved.outcome}: ${saved.reasons}`);

const ingested = await reverie.memory.ingest({
  project,
  turns: [
    { id: "1", session: "monday", speaker: "Ana", text: "Invoices go out on the 3rd." },
    { id: "2", session: "monday", speaker: "Ben", text: "I'll move the cron job." },
  ],
});
console.log(`ingested: ${ingested.created} new turns`);

for (const query of ["what did we choose for billing?", "when do invoices go out?"]) {
  const { hits } = await reverie.recall.recall({ query, project, limit: 1 });
  console.log(`${query} ${hits[0]?.memory?.text ?? "Nothing found."}`);
}
