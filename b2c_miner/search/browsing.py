"""The category tree, for browsing."""

from collections import Counter, defaultdict

from b2c_miner.search.answers import Category
from b2c_miner.search.editing import write_filter
from b2c_miner.search.names import Names, Node

_COUNTS = """
    SELECT category_id, products, (SELECT image FROM reference.products WHERE id = most_sold[2]) AS image
    FROM (
        SELECT category_id, count(*) AS products, max(ARRAY[shops, id]) AS most_sold FROM search.products
        WHERE shops > 0 AND category_id IS NOT NULL GROUP BY category_id
    ) AS counted
    ORDER BY products DESC, category_id
"""


def categories(names: Names) -> list[Category]:
    """The roots, the largest first. A category with nothing on sale is left out."""
    products, images = Counter[int](), dict[int, str]()
    for row in names.reader.rows(_COUNTS):
        for above in names.categories[row.category_id].lineage:
            products[above] += row.products
            if row.image:
                images.setdefault(above, row.image)
    children = defaultdict[int | None, list[Node]](list)
    for category_id, _ in products.most_common():
        node = names.categories[category_id]
        children[node.lineage[-2] if len(node.lineage) > 1 else None].append(node)

    def below(parent: int | None) -> list[Category]:
        return [
            Category(node.id, node.name, _query_for(node), products[node.id], images.get(node.id), below(node.id))
            for node in children[parent]
        ]

    return below(None)


def trail_to(category_id: int | None, names: Names) -> list[Category]:
    nodes = [names.categories[above] for above in names.categories[category_id].lineage] if category_id else []
    return [Category(node.id, node.name, _query_for(node)) for node in nodes]


def _query_for(node: Node) -> str:
    return write_filter("category", [node.key], "=")
