"""One module a command. Its docstring is the help; it defines `configure(parser)` and `run(args)`."""
