"""Downloader middlewares. `settings.py` explains their order."""
