"""Item pipelines: extract, follow, store. `settings.py` explains their order."""
