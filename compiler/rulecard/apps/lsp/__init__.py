"""The language server. Only `server` talks to the editor; the other modules work in the compiler's own places."""
