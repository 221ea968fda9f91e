"""The one way in: every change to a memory or a project."""
