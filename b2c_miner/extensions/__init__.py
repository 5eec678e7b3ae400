"""Scrapy extensions: what listens to a crawl without handling its requests or items."""
