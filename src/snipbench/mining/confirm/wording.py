"""What a title says that code should compute, in English, Spanish, Russian and Japanese."""

import re
from functools import cache

_INTO = r"(?:conver|turn|cast|pars|chang|transform).*\s(?:in)?to\s(?:an?\s)?"
# Stems that start a word of the title, and what code that does this has. `<kind>` is its result's kind.
_SIGNS = {
    r"sort orden сортир отсортир упорядоч ソート 並べ替 並び替": r"sort|heapq|nlargest",
    r"revers invert inverse переверн разверн обратн 逆": r"revers|::-1|invert|\.items\(\)|flip",
    r"sums?\b summing total сумм sumar? 合計": r"sum|\+|add|accumulate",
    r"averag mean\b promedio средн 平均": r"mean|average|/",
    r"median медиан 中央値": r"median|sort",
    r"count(?!ry) frequen cont(?:ar|eo) посчит подсчит 数え カウント": (
        r"(?i)count|len\(|sum\(|\+=? ?1|size|: \d"
    ),
    r"max largest longest highest biggest most\b(?!\s\w+(?:nt|ic|ct)\b) máxim максим наибол 最大": (
        r"max|sort|most_common|largest|mode|>"
    ),
    r"min(?:imum)?\b smallest shortest lowest clos(?:est|er) mínim миним наимен 最小": r"min|sort|bisect|<",
    r"round redonde округл 丸め": r"round|quantize|ceil|floor|\df\b",
    r"split chunk divid[ei]r\b разби раздел 分割": r"split|partition|findall|groupby|\[.*:.*\]|append|zip",
    r"replac substitut reemplaz sustitu замен 置換 置き換": (
        r"replace|sub\(|translate|\bif\b|\] = |\.get\(|format"
    ),
    r"remov delet strip rid\b elimin borr quit удал убра 削除": (
        r"remove|del |pop|strip|replace|sub\(|filter|\bif\b|drop|delete|translate"
        r"|split|set\(|fromkeys|\[.*:.*\]"
    ),
    r"merg concatenat combine unir объедин 結合 連結": (
        r"merge|concat|\+|update|\*\*|join|chain|zip|extend|\||dict"
    ),
    r"flatten aplanar 平坦": r"flat|ravel|chain|sum\(|for .* for |extend|yield",
    r"transpos unzip transpon транспон 転置": r"zip|\.T\b|transpose|for .* for ",
    r"intersect common\b пересеч 共通": r"intersect|&|\bif .* in |most_common|commonprefix",
    r"duplicat unique twice дублик уникальн 重複": (
        r"(?i)set\(|unique|duplicate|count|fromkeys|not in|groupby"
    ),
    r"combination subsets powerset комбинац 組み合わせ": r"combinations|product|yield|for .* for |<<",
    r"permutation перестанов 順列": r"permutations|yield|product",
    r"capitali upper\s?case mayúscul заглавн 大文字": r"upper|capitalize|title|capwords|X|A-Z",
    r"lower\s?case minúscul 小文字": r"lower|casefold|a-z",
    r"hex шестнадцат 16進": r"hex|\d?[xX]['}]|16",
    r"binary binari двоичн 2進": r"bin|b['}]|, 2\)|pack|bisect|// 2",
    r"date\b datetime month fecha дат[аыуе]\b 日付": r"date|time|calendar",
    r"group agrup группир сгруппир グループ": r"group|defaultdict|setdefault|zip|append",
    r"double\squot": '"',
    r"distance distancia расстоян 距離": r"hypot|sqrt|norm|dist|\*\*|abs",
    r"(?:check|test|determin|know|tell)\w*\s(?:if|whether) comprob verific провер 判定 どうか": r"<bool>",
    rf"{_INTO}(?:single\s)?(?:int|float|number)": r"<int>|<float>|(?:int|float)\(.* for |map\((?:int|float)",
    r"(?:nearest|closest|whole)\s(?:int|whole|number)": r"<int>|min\(",
    rf"{_INTO}str": r"<str>|str\(.* for |map\(str",
    rf"{_INTO}dict": r"<dict>|dict\(.* for ",
}
# These name a result too, but code can reach it in any way.
_OPERATIONS = r"""
    trim drop filter extract join append insert add(?:s|ing)?\b find search get(?:ting)?\b select pick
    choos detect compar convert turn transform pars format pad swap shift rotat zip interleav splic slic
    cut multipl(?:y|ic) subtract product union difference encod decod escap calculat comput generat
    creat build map normali index\sof indices occurr match separat repeat increment updat pair partition
    truncat cumulative consecutive length decimal align range\sfor quotes pretty

    filtr extra[e] separ junt combin añad agreg busc encontr obten seleccion conver pasar intercambi rotar
    calcul gener crear

    фильтр отфильтр извле соедин добав встав найти поиск получ выб сравн преобраз перев конверт формат
    помен сдвиг умнож вычисл сгенер созда

    抽出 取り出 追加 挿入 検索 探 取得 得る 比較 変換 整形 入れ替 まとめ 計算 求め 生成 作
"""
# What these ask about is the program or its surroundings, which no returned value shows.
_TOPICS = r"""
    (?:while|nested|infinite)\sloop if\s(?:else|elif|condition) statements?\b global class(?:es)?\b
    instance scope user\b prompt exception import module decorator arguments?\b parameters?\b attribute
    thread cop(?:y|ies) reference memory performance game quiz program\b script syntax original
    unchanged changing changed overrid overwrit independent random(?:ly|\s(?!list|string|text))
    probabilit (?:from|to|into|in)\s(?:an?\s|the\s)?(?:\w+\s)?file\b server client socket tkinter flask
    sql selenium directory folder command still\b

    bucle clase usuario aleatori archivo цикл класс пользовател случайн файл ループ クラス ランダム
    ファイル
"""
_WORD = re.compile(r"[a-zа-яёá-ú]{4,}|[一-龯]{2,}|[ァ-ヶー]{2,}")
_FILLERS = set("pyth with from that this what best most effi usin into ther does woul como cómo".split())

_DATA_WORDS = re.compile(r"(?i)\b(?:lists?|strings?|values?|elements?|items?|variables?|objects?|another)\b")


@cache
def _pattern(stems: str) -> re.Pattern[str]:
    # Japanese has no word starts.
    return re.compile("|".join(s if s[0] >= "\u3000" else rf"\b(?:{s})" for s in stems.split()), re.I)


def is_vague(title: str) -> bool:
    """Whether it names no result."""
    return not any(_pattern(stems).search(title) for stems in [_OPERATIONS, *_SIGNS])


def is_topic(title: str) -> bool:
    return bool(_pattern(_TOPICS).search(title))


def signs(title: str, code: str, kind: str) -> list[bool]:
    """For each known operation that the title names, whether the code or its result has a sign of it."""
    text = f"{code} <{kind}>"
    return [bool(re.search(sign, text)) for stems, sign in _SIGNS.items() if _pattern(stems).search(title)]


def figures(title: str) -> list[str]:
    """Its numbers, less versions and those small enough to count the arguments."""
    found = re.findall(r"\b\d+\b", re.sub(r"(?i)py(?:thon)? ?\d(?:[ .]\d+)*", "", title))
    return [figure for figure in found if int(figure[:9]) > 3]


def overlap(title: str, text: str) -> float:
    """The share of the title's words that `text` has, by their first letters."""
    stems = {word[:4] for word in _WORD.findall(title.lower())} - _FILLERS
    text = text.lower()
    return sum(stem in text for stem in stems) / len(stems) if stems else 1


def is_unrelated(title: str, text: str) -> bool:
    """Whether they share no word but those that any thread has, such as "list"."""
    return not overlap(_DATA_WORDS.sub("", title), text)
