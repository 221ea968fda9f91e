"""The ways to run a model. Each is imported only when a spec asks for it."""
