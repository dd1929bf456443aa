"""The phone app: the web pages and the reader, run by Pyodide in the browser. `make site` builds it."""
