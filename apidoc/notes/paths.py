"""The paths at which notes are looked for, when no setting names them."""

import re

from apidoc.notes.words import any_of, entries

NOTES_PATH = re.compile(
    rf"""(?:docs?/(?:[^/]+/){{0,2}})?                   # at the root, or not far down in docs/
        (?:
            (?:{"|".join(entries("file_name"))})
            (?:[._-](?:zh|cn|en|zh[_-]cn))?             # CHANGELOG_zh
          | release[_-]?notes/[^/.]+                    # release_notes/kernels
        )
        (?:\.(?:md|markdown|rst|txt|adoc|asciidoc))?""",
    re.IGNORECASE | re.VERBOSE,
)
ONE_OF_A_SERIES = re.compile(
    rf"""(?:[^/]+/){{0,3}}
        (?:{any_of("folder_name")}/[^/\d]* | (?:{"|".join(entries("folder_name"))})[._-]v?)
        \d+(?:[._]\d+)+[\w-]*               # docs/relnotes/v1.2.0, or NEWS-1.2
        (?:\.(?:md|markdown|rst|txt|adoc|asciidoc))?""",
    re.IGNORECASE | re.VERBOSE,
)


def may_be_notes(path: str) -> bool:
    """Tell whether the file could be detected as notes, from the root or from any folder above it."""
    parts = path.split("/")
    endings = ("/".join(parts[-count:]) for count in (1, 2))
    return any(NOTES_PATH.fullmatch(ending) or ONE_OF_A_SERIES.fullmatch(ending) for ending in endings)
