"""The reference database: products, the matches behind them, their vocabulary and their categories."""

from b2c_miner.storage.catalog.placing import place_offers
from b2c_miner.storage.catalog.products import refresh_products, refresh_site, repriced_products
from b2c_miner.storage.catalog.vocabulary import load_vocabulary

__all__ = ["load_vocabulary", "place_offers", "refresh_products", "refresh_site", "repriced_products"]
