"""The one error that the clients raise."""

import grpc


class ReverieError(grpc.RpcError):
    """A failed call, whether the service or the client refused it.

    `committed` is the number of turns that a failed `ingest` had already stored.
    """

    def __init__(self, code: grpc.StatusCode, details: str, committed: int = 0) -> None:
        super().__init__(code, details, committed)
        self._code = code
        self._details = details
        self.committed = committed

    def code(self) -> grpc.StatusCode:
        return self._code

    def details(self) -> str:
        return self._details

    def __str__(self) -> str:
        return f"{self._details} ({self._code.name})"


def invalid(details: str) -> ReverieError:
    return ReverieError(grpc.StatusCode.INVALID_ARGUMENT, details)
