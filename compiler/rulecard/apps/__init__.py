"""The front ends: command line, terminal, server, language server and browser. Each is thin."""
