"""Works out the version that follows another, numbered as the earlier tags are."""

from collections.abc import Sequence
from datetime import date

from packaging.version import Version

from apidoc.sources.numbering import ReleaseTag, is_calendar

BUMPS = ("major", "minor", "patch")
RECENT_TAGS = 20


def next_version(floor: Version, bump: str, earlier: Sequence[ReleaseTag], today: date) -> Version:
    """Return the lowest version after `floor` that allows the bump, in as many parts as the tags have."""
    if floor.is_prerelease:
        return Version(floor.base_version)
    recent = [*(tag.version for tag in earlier[-RECENT_TAGS:] if not tag.version.is_prerelease), floor]
    most = max(len(version.release) for version in recent)
    parts = [*floor.release, 0, 0][: max(most, 1)]
    place = min(BUMPS.index(bump) + (floor.major == 0), 2, most - 1)
    if is_calendar(floor, earlier):
        stamp = _date_stamp(floor, earlier, today)
        if stamp > parts[: len(stamp)]:
            place, parts = len(stamp) - 1, stamp
        else:
            place = min(max(place, len(stamp)), most - 1)
            parts[place] += 1
    else:
        parts[place] += 1
    # Some write 1.3 and then 1.3.1.
    alike = [version for version in recent if not any(version.release[place + 1 :])]
    round_ones = [version for version in alike if not any(version.release[2:])] if place < 2 else []
    length = max(len((round_ones or [floor])[-1].release), place + 1)
    return Version(".".join(map(str, [*parts[: place + 1], *[0] * length][:length])))


def _date_stamp(floor: Version, earlier: Sequence[ReleaseTag], today: date) -> list[int]:
    """Return today's year, with the month and the day where the tags have those."""
    stamp = [today.year if floor.major >= 1000 else today.year % 100]
    dated = [(tag.version, date.fromisoformat(tag.date)) for tag in earlier[-RECENT_TAGS:] if tag.date]
    if 2 * sum(version.minor == day.month for version, day in dated) > len(dated):
        stamp.append(today.month)
        if all(version.micro == day.day for version, day in dated):
            stamp.append(today.day)
    elif stamp[0] > floor.major and len(floor.release) > 1:
        stamp.append(min(1, *(version.minor for version, _ in dated), floor.minor))
    return stamp
