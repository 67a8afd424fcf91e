"""Remarks for the user that are no part of an answer."""

from typing import Self


class Detected(str):
    """A remark on what was found without a setting. The text has the evidence, and `brief` has none."""

    brief: str
    topic: str
    """What it is about, if each revision has such a remark. The line of briefs shows only the first."""

    def __new__(cls, text: str, brief: str = "", topic: str = "") -> Self:
        remark = super().__new__(cls, text)
        remark.brief, remark.topic = brief, topic
        return remark
