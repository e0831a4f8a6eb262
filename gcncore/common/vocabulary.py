"""What people call their columns. Letter case, spaces and punctuation make no difference."""

import re
from collections.abc import Iterable, Sequence


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


ENDPOINTS = tuple(
    tuple(pair.split("/"))
    for pair in _words(
        "source/target from/to src/dst src/dest src/tgt src/trg source/destination source/dest source/sink "
        "origin/destination origin/dest sender/receiver sender/recipient start/end head/tail parent/child "
        "ego/alter citing/cited follower/followee u/v i/j row/col row/column quelle/ziel von/nach "
        "source/cible origen/destino origem/destino источник/цель 源/目标 起点/终点 源节点/目标节点 "
        "始点/終点 头实体/尾实体 起始节点/终止节点 subject/object caller/callee exporter/importer who/whom"
    )
)
WEIGHT = _words("weight weights edgeweight gewicht poids peso вес 权重 重み")
AMOUNT = _words(
    "w wt value count counts strength score combinedscore n freq frequency similarity correlation amount "
    "flow volume rating interactions cooccurrences anzahl wert stärke häufigkeit 次数 频次 强度 权值 数量"
)
ID = _words("id nodeid node key vertex vertexid nodes identifier 编号 节点")
NAME = _words("name label displayname title nodename sharedname fullname nom nombre 名称 姓名 名字")
TARGET = _words(
    "class label classlabel labels nodelabel nodelabels target y gt groundtruth klasse classe 类别 标签"
)
GROUPING = _words(
    "category group community cluster club modularityclass species type kind party faction partition block "
    "gruppe"
)
LABEL = tuple(word for word in TARGET + GROUPING if word != "y")
POSITIONS = (
    ("x", "y", "z"),
    ("posx", "posy", "posz"),
    *((east, "lat") for east in ("lon", "long", "lng")),
    ("longitude", "latitude"),
    ("经度", "纬度"),
)
DRAWING = _words(
    "r g b a size color colour fill fillcolor fontcolor fontname fontsize shape style width height w h "
    "radius opacity alpha penwidth outline vx vy fx fy index selected suid z"
)
INDEX = _words("unnamed0 index")
TIME = _words("date time timestamp datetime year month day season t datum jahr 日期 时间 年份")
TOTAL = _words("total totals grandtotal sum all summe gesamt 合计 总计")
RATERS = _words("user customer student author actor person member")
RATED = _words("item movie film product book song track course paper event group")
_KINDS_OF_NODE = _words(
    "person people friend user follows member student character actor movie film author coauthor paper "
    "gene protein drug disease city country station airport word item product company team player "
    "neighbor neighbour employee manager freund 人物 朋友 用户"
)
KNOWN = frozenset(
    [*WEIGHT, *AMOUNT, *ID, *NAME, *LABEL, *INDEX, *TIME, *_KINDS_OF_NODE]
    + [word for words in ENDPOINTS + POSITIONS for word in words]
)


def plain(name: str) -> str:
    """
    >>> plain(" Edge_Weight (km) "), plain(":START_ID")
    ('edgeweight', 'startid')
    """
    return re.sub(r"\(.*?\)|[\W_]", "", name[:100].casefold())


def called(names: Iterable[str], words: Sequence[str]) -> list[str]:
    """The names that are one of some words, in the order of the words."""
    return sorted((name for name in names if plain(name) in words), key=lambda name: words.index(plain(name)))


def names_an_id(name: str) -> bool:
    """
    >>> [names_an_id(name) for name in ("storeId", "user_id", "Unnamed: 0", "zip code", "paid")]
    [True, True, True, True, False]
    """
    last_word = re.search(r"(^|[\W_])(?i:id|idx|code|zip|key|no|nr|number)$|[a-z](Id|ID)$", name.strip())
    return bool(last_word) or plain(name) in (*ID, *INDEX, "zipcode", "postcode")


def names_a_node(name: str) -> bool:
    """
    >>> [names_a_node(name) for name in ("storeId", "Student", "name", "rank")]
    [True, True, True, False]
    """
    return names_an_id(name) or plain(name) in (*NAME, *_KINDS_OF_NODE, *RATERS, *RATED)


def kind_of(name: str) -> str:
    """What a column of ids numbers.

    >>> kind_of("user_id"), kind_of("Movie No.")
    ('user', 'movie')
    """
    return re.sub(r"(?<=..)(id|no|number)$", "", plain(name))


def endpoints_among(names: Iterable[str]) -> tuple[str, str] | None:
    """The two names that say "source" and "target".

    >>> endpoints_among(["Id", "ToNodeId", "FromNodeId"])
    ('FromNodeId', 'ToNodeId')
    """
    stems: dict[str, str] = {}
    for name in sorted(names, key=len):
        stem = re.sub(r"^(id|node)|(node|vertex|n)?(id|name)$|node$|vertex$", "", plain(name))
        stems.setdefault(stem, name)
        stems.setdefault(plain(name), name)
    return next(((stems[u], stems[v]) for u, v in ENDPOINTS if u in stems and v in stems), None)


def names_nodes(header: Sequence[str]) -> Sequence[str]:
    """The names in a header that say "source" and "target", or else the one that says "id"."""
    return endpoints_among(header) or called(header, ID)[:1]


def twins_among(names: Iterable[str]) -> tuple[str, str] | None:
    """Two names like gene1 and gene2, or Person A and Person B, with no third.

    >>> twins_among(["when", "user1_id", "user2_id"])
    ('user1_id', 'user2_id')
    """
    by_word = {plain(name): name for name in names}
    for word, name in by_word.items():
        if len(word) > 1 and (parts := re.fullmatch("(.*)([1a])(|id|name)", word)):
            second, third = (parts[1] + mark + parts[3] for mark in ("23" if parts[2] == "1" else "bc"))
            if second in by_word and third not in by_word:
                return name, by_word[second]
    return None


def position_among(names: Iterable[str]) -> tuple[str, ...]:
    by_word = {plain(name): name for name in reversed(list(names))}
    axes = next((axes for axes in POSITIONS if axes[0] in by_word and axes[1] in by_word), ())
    return tuple(by_word[axis] for axis in axes if axis in by_word)


def distinct(names: Iterable[str]) -> list[str]:
    """Names made different from each other.

    >>> distinct(["a", "b", "a"])
    ['a', 'b', 'a 2']
    """
    taken: dict[str, int] = {}
    for name in names:
        free = name
        while free in taken:
            taken[name] += 1
            free = f"{name} {taken[name]}"
        taken[free] = 1
    return list(taken)
