"""Keeping passwords out of the log. Scrapy lists every overridden setting there, with its value."""

import logging
import re

SECRET_SETTING = re.compile(r"('\w*(?:PASS|PASSWORD|SECRET|TOKEN)\w*': ).+?(?=,\n|}$)", re.DOTALL)


class Secrets:
    def __init__(self) -> None:
        logging.getLogger("scrapy.crawler").addFilter(_mask)


def _mask(record: logging.LogRecord) -> bool:
    record.msg, record.args = SECRET_SETTING.sub(r"\1'***'", record.getMessage()), ()
    return True
