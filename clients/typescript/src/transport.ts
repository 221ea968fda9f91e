// Carries calls to the service with fetch.

import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";

export function createTransport(url: string, token: string): Transport {
  return createConnectTransport({
    baseUrl: url,
    // Unlike JSON, this replaces lone surrogates, which the service cannot parse.
    useBinaryFormat: true,
    interceptors: [
      (next) => (request) => {
        request.header.set("authorization", `Bearer ${token}`);
        return next(request);
      },
    ],
    fetch: (input, init) =>
      fetch(input, init).catch((error: unknown) => {
        // Connect would report a network failure as "[unknown] fetch failed".
        throw error instanceof TypeError
          ? new ConnectError(`cannot reach Reverie at ${url}`, Code.Unavailable, undefined, undefined, error)
          : error;
      }),
  });
}
