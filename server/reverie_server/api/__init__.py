"""Tokens, the operations, and the gRPC adapter over them."""
