// The entry for browsers and Node alike.

export { Code, ConnectError } from "@connectrpc/connect";
export * from "./client.js";
export * from "./gen/reverie/v1/admin_pb.js";
export * from "./gen/reverie/v1/memory_pb.js";
export * from "./gen/reverie/v1/recall_pb.js";
export * from "./gen/reverie/v1/review_pb.js";
