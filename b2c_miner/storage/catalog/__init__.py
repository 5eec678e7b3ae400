"""The reference database."""

from collections.abc import Sequence

from psycopg2.extensions import cursor as Cursor  # noqa: N812


def place_offers(cursor: Cursor, offer_ids: Sequence[int]) -> None:
    for offer_id in offer_ids:
        cursor.execute(
            """WITH made AS (
                INSERT INTO reference.products (record_class, title, brand, mpn, gtin, image)
                SELECT record_class, title, brand, mpn, gtin, image FROM aggregate.offers
                WHERE id = %(id)s AND product_id IS NULL RETURNING id)
            UPDATE aggregate.offers SET product_id = made.id FROM made WHERE offers.id = %(id)s""",
            {"id": offer_id},
        )


def refresh_products(cursor: Cursor, product_ids: Sequence[int]) -> None:
    pass
