"""How release notes speak of speed, in English and Chinese."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    # ASCII word boundaries, because Chinese text follows a name with no space.
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


def _near(first: str, second: str) -> str:
    return rf"(?:{first}).{{0,80}}?(?:{second})|(?:{second}).{{0,80}}?(?:{first})"


_SPEED = r"\b(performance|perf|speed|throughput)\b|性能|速度|吞吐"
_GAIN = r"\b(improv|better|boost|enhanc|increas|higher|gain|doubl|tripl|tuned|tuning)|提升|提高|改善|改进"
_DELAY = r"\b(latency|(run|execution|kernel) ?time)\b|耗时|延迟|时延"
_CUT = r"\b(reduc(ed|es|ing)|lower|cut|halv|decreas|shorte)|降低|减少|缩短"
_SPEED_UP = _any_of(
    r"\b(faster|quicker|as fast|speed-?ups?|(speeds?|sped|speeding) up)\b|提速|更快|变快|加快|快了",
    _near(_SPEED, _GAIN),
    _near(_DELAY, _CUT),
)
# These mean speed only where the clause is about speed, or about nothing else.
_OPTIMISED = _any_of(r"\b(optimi[sz](ed?|es|ations?)|accelerate[sd]?)\b", "优化(?!器)|加速(?![卡器])")
_ABOUT_SPEED = _any_of(_SPEED, _DELAY)
_ABOUT_SOMETHING_ELSE = _any_of(
    r"\b(memory|workspace|size|accuracy|precision|doc|documentation|message|log|logging|code|check)s?\b",
    r"\b(fix|fixed|fixes|bug|crash|error|errors|option|flag|level)\b",
    "内存|显存|空间|精度|文档|日志|报错|代码|检查|防呆|修复|错误|提示",
    "的(?!实现|效率|算法|计算|优化|加速)",  # 优化 k_run 的用法
)

_DENIAL = r"(\b(not|no|never|without)|n't)\s+(\w+\s+){0,2}(faster|speed|optimi|improv|perf)"
_EARLIER_RELEASE = (
    r"(in |it |that |the |its )*(before|was|previous|prior|last|earlier|old|release|version|v?\d)"
)
_NOT_OF_THIS_RELEASE = _any_of(
    _DENIAL,
    "(未|没有|不再|无)(做|进行)?(性能)?(优化|提升|加速)",
    r"\b(will|future|planned|todo|revert\w*|disabled?)\b|计划|后续|将在|回退",
    r"\b(deprecated|please|prefer|consider|recommend\w*)\b|建议|请使用|废弃|弃用",
    r"(^|[,:(] ?)use\b|\buse \S+ (instead|for)\b|\bfaster (alternative|variant|replacement)",
    r"\b(compil\w+|build|link)[ -](times?|speed)|\b(faster|quicker) (to )?(compil|build|link)|编译",
    r"\b(compiles?|compil(ing|ation)|builds?|links?)\b[^,]{0,40}\b(faster|quicker|as fast)",
    r"\b(speeds?|sped|speeding) up (the )?(compil|build|link)",
    r"\bperformance (test|benchmark|counter|report)|性能(测试|用例)",
    rf"\b(than|compared (to|with)|vs\.?|versus|as fast as) (?!{_EARLIER_RELEASE})",
)
_CONTINUATION = _any_of(
    r"(it|its|they|which|is|are|now|runs?|making|giving|improving|up to|about|faster)\b",
    r"improved performance$|\d|性能|速度|耗时|提速|加速|平均|最高",
)

_NUMBER = r"\d{1,6}(?:\.\d{1,6})?"
_RANGE_END = rf" ?[x×%倍]? ?(?:[-–~至到]|to) ?{_NUMBER}"
_TIMES = r"[x×](?! ?\d|\w)|times\b|-?fold\b|倍"
_FACTOR = _any_of(rf"(?<![\w.])({_NUMBER})(?:{_RANGE_END})? ?(?:(%|percent\b)|{_TIMES})")
_BARE_GAIN = _any_of(r"(平均|最高)?(提升|提高)[了约达 ]*\d")
_DOUBLED = _any_of(r"\b(twice|doubled|halved)\b", "翻倍|[一两]倍")
_DATA_TYPE = _any_of(r"(?<![a-z])(?:(b)(?:float|f)|(?:float|fp|f)|(u?int))(8|16|32|64)(?!\d)")


def claims_speed(clause: str) -> bool:
    if _SPEED_UP.search(clause):
        return True
    means_speed = _ABOUT_SPEED.search(clause) or not _ABOUT_SOMETHING_ELSE.search(clause)
    return bool(means_speed and _OPTIMISED.search(clause))


def is_of_this_release(sentence: str) -> bool:
    """Not a denial, a plan, advice, or a comparison with anything but an earlier release."""
    return not _NOT_OF_THIS_RELEASE.search(sentence)


def refers_back(clause: str) -> bool:
    """Whether it has no subject of its own, as in "and is now 2x faster"."""
    return bool(_CONTINUATION.match(clause.strip())) and not re.search("_|[a-z][A-Z]", clause)


def is_only_a_gain(clause: str) -> bool:
    """Whether it puts a figure to the clause before it, as in "性能优化，提升 2 倍"."""
    return bool(_BARE_GAIN.match(clause.strip()))


def least_factor(clause: str) -> float | None:
    """The smallest speed-up that its figures allow: 2 for "2-3x", and 1.3 for "30% faster"."""
    factors = [1 + float(n) / 100 if percent else float(n) for n, percent in _FACTOR.findall(clause)]
    return min((factor for factor in factors if factor > 1), default=2.0 if _DOUBLED.search(clause) else None)


def data_types(text: str) -> set[str]:
    """In one spelling, so that half, fp16 and float16 are equal."""
    text = re.sub(r"(?i)(?<![a-z])half(?![a-z])", "f16", text)
    return {(brain or integer or "f").lower() + bits for brain, integer, bits in _DATA_TYPE.findall(text)}
