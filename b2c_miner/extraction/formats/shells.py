"""Whether a page is an empty shell, which only its scripts would fill."""

import re

from lxml import etree

from b2c_miner.extraction.page import Page, per_page

MAX_TEXT = 10_000
MAX_OWN_TEXT = 400
"""Leaving out links, menus, the header and the footer."""
MIN_PLACEHOLDERS = 4

_CHROME = "ancestor::*[self::header or self::footer or self::nav or self::aside or self::dialog]"
_UNSEEN = "ancestor::*[self::a or self::script or self::style or self::noscript or self::template or self::select]"
_OWN_TEXT = etree.XPath(f"//body//text()[normalize-space()][not({_CHROME} or {_UNSEEN})]", smart_strings=False)
_HOLLOW = etree.XPath(f"//body//*[not(self::script)][string-length(normalize-space()) < 30][not({_CHROME})]")
_CODE = etree.XPath("//script[not(@type) or contains(@type, 'script') or @type = 'module']")
_FORM = etree.XPath("//input[@type = 'password'] | //textarea")
_MOUNT = re.compile(
    r"_*(?:[a-z]+[-_])?(?:app|root|next|nuxt|gatsby|svelte|spa)(?:[-_](?:root|container|mount))?"
    r"|[\w-]{0,20}(?:products|product[-_]?(?:list|grid|detail)|catalog|results|listing)[\w-]{0,20}"
)
_PLACEHOLDER = re.compile("skeleton|shimmer")


@per_page
def is_shell(page: Page) -> bool:
    """It runs a script, says next to nothing itself, and has a place kept free or asks for JavaScript."""
    if len(page.text.string) > MAX_TEXT or not _CODE(page.root) or _FORM(page.root):
        return False
    if sum(len(text.strip()) for text in _OWN_TEXT(page.root)) > MAX_OWN_TEXT:
        return False
    if any("javascript" in notice.text_content().lower() for notice in page.root.iter("noscript")):
        return True
    hollow = _HOLLOW(page.root)
    if sum(bool(_PLACEHOLDER.search(element.get("class", ""))) for element in hollow) >= MIN_PLACEHOLDERS:
        return True
    names = (name for one in hollow for name in (one.tag, one.get("id", ""), *one.get("class", "").split()))
    return any(_MOUNT.fullmatch(name.lower()) for name in names)
