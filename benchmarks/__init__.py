"""Each benchmark is one command: `python -m benchmarks.NAME`."""
