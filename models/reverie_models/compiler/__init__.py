"""Downloads and compiles a model. All but `launch` runs in a child process, which keeps callers small."""
