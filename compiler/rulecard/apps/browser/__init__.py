"""What a site's Play page and playground ask of Python. It runs under Pyodide, and speaks only JSON."""
