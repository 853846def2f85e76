"""The companion at the table, for the terminal and the browser alike. No input or output."""
