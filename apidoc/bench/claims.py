"""Speed-ups that release notes claim, in English and Chinese, and whether results contradict them.

A false alarm is worse than a missed claim, so only plain statements about this release count.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from apidoc.bench.model import Case, Owner

Lookup = Callable[[str], Owner | None]

_GAIN = r"improv\w*|better|boost\w*|enhanc\w*|increas\w*|higher|gains?|doubl\w*|tripl\w*|tun(ed|ing)"
_CUT = r"reduc\w*|lower\w*|cuts?|halv\w*|decreas\w*|shorte\w*"
_SPEED = r"performance|perf|speed|throughput"
_DELAY = r"latency|(run|execution|kernel) ?time"
_NEAR = r"\b.{0,80}?\b"
_CLAIM = re.compile(
    r"\b(faster|quicker|as fast|speed-?ups?|(speeds?|sped|speeding) up|accelerate[sd]?"
    r"|optimi[sz](ed?|es|ations?)"
    rf"|({_GAIN}){_NEAR}({_SPEED})|({_SPEED}){_NEAR}({_GAIN})|({_CUT}){_NEAR}({_DELAY})|({_DELAY}){_NEAR}({_CUT}))\b"
    r"|优化|加速|提速|更快|变快|加快|快了|(性能|速度|吞吐).{0,40}?(提升|提高|改善|改进)"
    r"|(提升|提高|改善|改进).{0,60}?(性能|速度|吞吐)|(耗时|延迟|时延).{0,20}?(降低|减少|缩短)"
    r"|(降低|减少|缩短).{0,60}?(耗时|延迟|时延)",
    re.I | re.A,
)
_ABOUT_SPEED = re.compile(rf"\b({_SPEED}|{_DELAY}|faster)\b|性能|速度|耗时", re.I | re.A)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(memory|workspace|size|accuracy|precision|docs?|documentation|messages?|logs?|logging|code|checks?)\b"
    r"|内存|显存|空间|精度|文档|日志|报错|代码|检查|防呆",
    re.I | re.A,
)
# Denials, plans, advice, and comparisons with anything but an earlier release.
_NOT_OF_THIS_RELEASE = re.compile(
    r"\b(not|no|never|without)\s+(\w+\s+){0,2}(faster|speed|optimi|improv|perf)|n't\b"
    r"|\b(will|future|planned|todo|revert\w*|disabled?|deprecated|slower|please|prefer|consider|recommend\w*)\b"
    r"|(^|[,:(] ?)use\b|\buse \S+ (instead|for)\b|\bfaster (alternative|variant|replacement)"
    r"|\b(compil\w+|build) (times?|speed|faster)|\bfaster (compil|build)|\bto (compile|build)\b"
    r"|\b(than|compared (to|with)|vs\.?|versus|as fast as) "
    r"(?!(in |it |that |the |its )*(before|was|previous|prior|last|earlier|old|release|version|v?\d))"
    r"|(未|没有|不再|无)(做|进行)?(性能)?(优化|提升|加速)|计划|后续|将在|建议|请使用|废弃|弃用|回退|编译",
    re.I | re.A,
)
_FIGURE = r"(?<![\w.])(\d{1,6}(?:\.\d{1,6})?)"
_RANGE_END = r"(?: ?[x×%倍]? ?(?:-|–|~|to|至|到) ?\d{1,6}(?:\.\d{1,6})?)?"
_FACTOR = re.compile(
    rf"{_FIGURE}{_RANGE_END} ?(?:(%|percent\b)|[x×](?! ?\d|\w)|times\b|-?fold\b|倍)", re.I | re.A
)
_DOUBLED = re.compile(r"\b(twice|doubled|halved)\b|翻倍|[一两]倍", re.I | re.A)
_SENTENCE_END = re.compile(r"[;；。!！]|\.(?=\s|$)(?<!\bvs\.)")
_CLAUSE_END = re.compile(r"[,，、]|\b(?:and|but|while|whereas)\b|以及|并且?|但是?", re.A)
# What follows these is the means of a speed-up, not its subject.
_MEANS = re.compile(
    r"\b(by (?=[a-z]+ing\b)|using|via|through|thanks to|because|when|after|instead of|like)\b", re.A
)
_CONTINUATION = re.compile(
    r"(it|its|they|which|is|are|now|runs?|making|giving|improving|up to|about|faster|improved performance$)\b"
    r"|\d|性能|速度|耗时|提速|加速|平均|最高",
    re.I | re.A,
)
_NAME = re.compile(r"[A-Za-z_]\w*", re.A)
_FILLER = frozenset({"and", "the", "both", "also", "operator", "operators", "kernel", "kernels", "functions"})
_DATA_TYPE = re.compile(r"(?<![a-z])(?:(b)(?:float|f)|(float|fp|f)|(u?int))(8|16|32|64)(?!\d)", re.I)
_LONGEST_SENTENCE = 2000
# Notes round their figures: 1.8× passes for "2x".
_SHARE_OF_GAIN_NEEDED = 0.8


class SpeedClaim(NamedTuple):
    subject: Owner
    factor: float | None
    """How many times faster, at the least that the words allow. None where they give no figure."""
    text: str


def find_claims(text: str, lead_in: str, lookup: Lookup) -> Iterator[SpeedClaim]:
    """The claims of one entry. `lead_in` is the entry or heading that it stands under."""
    above = _Clause(lead_in, lookup)
    subjects = above.subjects if above.is_only_names else []
    for sentence in _sentences(text):
        clauses = [_Clause(part, lookup) for part in _CLAUSE_END.split(sentence) if part.strip()]
        for index, clause in enumerate(clauses):
            subjects = clause.subjects or subjects
            if _claims_speed(clause.text) and not _NOT_OF_THIS_RELEASE.search(sentence):
                listed = [*_listed(clauses[:index][::-1]), *clause.subjects, *_listed(clauses[index + 1 :])]
                implied = subjects if _refers_back(clause.text) else []
                factor = _factor(clause.text)
                yield from (
                    SpeedClaim(subject, factor, sentence) for subject in dict.fromkeys(listed or implied)
                )
    # "Faster:" or "Optimizations" above an entry that says no more than names.
    if not above.subjects and any(map(_is_plain_claim, _sentences(lead_in))):
        clauses = [_Clause(part, lookup) for part in _CLAUSE_END.split(text) if part.strip()]
        if all(clause.is_only_names for clause in clauses):
            words = f"{lead_in.rstrip(':：')}: {text}".replace("`", "")
            yield from (SpeedClaim(subject, _factor(lead_in), words) for subject in _listed(clauses))


def contradicts(cases: Sequence[Case], claim: SpeedClaim, threshold: float) -> bool:
    """Whether the subject's cases all rule the claim out. One that may bear it out is enough to let it be."""
    compared = [case for case in cases if case.ratio]
    if claimed_types := _data_types(claim.text):
        compared = [case for case in compared if claimed_types & (_data_types(case.name) or claimed_types)]
    needed = 1 + (claim.factor - 1) * _SHARE_OF_GAIN_NEEDED if claim.factor else 1 / (1 - threshold)
    best_ratios = (case.interval[0] if case.interval else case.ratio or 1 for case in compared)
    return any(case.interval for case in compared) and all(1 / ratio < needed for ratio in best_ratios)


class _Clause:
    def __init__(self, text: str, lookup: Lookup) -> None:
        self.text = text
        names = _NAME.findall(_MEANS.split(text)[0])
        self.subjects = list(filter(None, map(lookup, names)))
        other_words = [name for name in names if not lookup(name) and name.lower() not in _FILLER]
        # Another function's name, which has no results, does not end a list.
        is_prose = any(re.fullmatch("[A-Za-z][a-z]*", word) for word in other_words)
        self.is_only_names = not is_prose and not re.sub(r"[\x00-\x7f]|算子|接口|[和与及：。]", "", text)


def _sentences(text: str) -> list[str]:
    plain = " ".join(re.sub(r"[`*]|(?<=\w)\(\)", "", text).split())
    return [part.strip() for part in _SENTENCE_END.split(plain) if 0 < len(part) <= _LONGEST_SENTENCE]


def _claims_speed(clause: str) -> bool:
    """A bare "optimized" is about speed unless the clause names something else."""
    return bool(
        _CLAIM.search(clause) and (_ABOUT_SPEED.search(clause) or not _ABOUT_SOMETHING_ELSE.search(clause))
    )


def _is_plain_claim(sentence: str) -> bool:
    return _claims_speed(sentence) and not _NOT_OF_THIS_RELEASE.search(sentence)


def _listed(clauses: Sequence[_Clause]) -> Iterator[Owner]:
    """The names that continue a list, as in "a, b and c are faster"."""
    for clause in clauses:
        if not clause.is_only_names:
            return
        yield from clause.subjects


def _refers_back(clause: str) -> bool:
    """Whether it has no subject of its own, as in "and is now 2x faster"."""
    return bool(_CONTINUATION.match(clause.strip())) and not re.search("_|[a-z][A-Z]", clause)


def _factor(clause: str) -> float | None:
    """ "30% faster" may mean 1.3× or 30% less time; the first is the smaller claim."""
    factors = [1 + float(n) / 100 if percent else float(n) for n, percent in _FACTOR.findall(clause)]
    return min((factor for factor in factors if factor > 1), default=2.0 if _DOUBLED.search(clause) else None)


def _data_types(text: str) -> set[str]:
    text = re.sub(r"(?i)(?<![a-z])half(?![a-z])", "f16", text)
    return {(brain or integer or "f").lower() + bits for brain, _, integer, bits in _DATA_TYPE.findall(text)}
