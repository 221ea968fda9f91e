// Typed clients for the four services.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { type CallOptions, type Client, createClient, type Transport } from "@connectrpc/connect";
import { AdminService } from "./gen/reverie/v1/admin_pb.js";
import { type IngestRequestSchema, type IngestResponse, MemoryService } from "./gen/reverie/v1/memory_pb.js";
import { RecallService } from "./gen/reverie/v1/recall_pb.js";
import { ReviewService } from "./gen/reverie/v1/review_pb.js";
import { createTransport } from "./transport.js";

export interface ReverieOptions {
  /** The service's `http_url`, such as `http://127.0.0.1:7412`. */
  url: string;
  token: string;
}

export interface MemoryClient extends Omit<Client<typeof MemoryService>, "ingest"> {
  /** Stores up to 1,000 turns in one transaction. */
  ingest(
    request: MessageInitShape<typeof IngestRequestSchema>,
    options?: CallOptions,
  ): Promise<IngestResponse>;
}

export interface Reverie {
  memory: MemoryClient;
  recall: Client<typeof RecallService>;
  review: Client<typeof ReviewService>;
  admin: Client<typeof AdminService>;
}

/** Nothing is sent until the first call, and there is nothing to close. */
export function createReverie({ url, token }: ReverieOptions): Reverie {
  const transport = createTransport(url, token);
  return {
    memory: createMemoryClient(transport),
    recall: createClient(RecallService, transport),
    review: createClient(ReviewService, transport),
    admin: createClient(AdminService, transport),
  };
}

function createMemoryClient(transport: Transport): MemoryClient {
  // Ingest is a stream in the proto, but over HTTP it is one request and its reply.
  const methods = MemoryService.methods.map((method) => ({ ...method, methodKind: "unary" as const }));
  return createClient({ ...MemoryService, methods }, transport) as unknown as MemoryClient;
}
