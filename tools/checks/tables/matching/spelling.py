"""SQL for keys under which two spellings of a code, a name or a phone number are equal."""

LEGAL_FORMS = (
    "ltd|limited|inc|incorporated|llc|llp|lp|plc|corp|corporation|co|company|gmbh|mbh|ag|kg|ohg|ug"
    "|ev|sa|sas|sarl|eurl|bv|nv|pty|pvt|srl|spa|sl|lda|and"
)
TITLES = "mr|mrs|ms|miss|mx|dr|prof|herr|frau|mme|mlle|jr|sr"


def code_key(cell: str) -> str:
    """`PO-00123` is `po123`."""
    return rf"""nullif(regexp_replace(regexp_replace(lower({cell}),
        '(^|\D)0+(\d)', '\1\2', 'g'), '[^\pL\d]+', '', 'g'), '')"""


def digits_key(cell: str) -> str:
    return rf"nullif(ltrim(regexp_replace({cell}, '\D+', '', 'g'), '0'), '')"


def words_of(cell: str) -> str:
    """Plain lower-case words, with single spaces. `Müller` is `Muller`, and so is `Mueller`."""
    plain = f"""if(strlen({cell}) = length({cell}), lower({cell}),
        replace(strip_accents(lower({cell})), 'ß', 'ss'))"""
    for written, meant in (
        ("&", " and "),
        (".", ""),
        ("''", ""),
        ("ue", "u"),
        ("oe", "o"),
        ("ae", "a"),
    ):
        plain = f"replace({plain}, '{written}', '{meant}')"
    return rf"trim(regexp_replace({plain}, '[^\pL\d]+', ' ', 'g'))"


def company_key(cell: str) -> str:
    bare = f"regexp_replace({words_of(cell)}, '^the |( ({LEGAL_FORMS}))+$', '', 'g')"
    return f"nullif(replace(replace({bare}, ' and ', ''), ' ', ''), '')"


def alike(one: str, other: str) -> str:
    """Of two company keys: whether they may be one name, shortened or mistyped."""
    return f"""(jaro_winkler_similarity({one}, {other}) > 0.9
        OR contains({one}, {other}) OR contains({other}, {one}))"""


def name_parts(cell: str) -> str:
    """A list of a person's names, with `Smith, Jane` turned round."""
    turned = rf"regexp_replace(replace({cell}, '.', '. '), '^([^, ]+), *(.+)$', '\2 \1')"
    return (
        f"string_split(regexp_replace({words_of(turned)}, '^(({TITLES}) )+| (jr|sr)$', "
        "'', 'g'), ' ')"
    )


def pair_key(first: str, last: str) -> str:
    """Two names, in either order."""
    return (
        f"if({last} != {first}, least({first}, {last}) || ' ' || greatest({first}, {last}), NULL)"
    )


def phone_key(cell: str) -> str:
    """The last nine digits, which no country or trunk code changes."""
    number = rf"regexp_extract({cell}, '[\d(+][\d ()./+-]{{6,}}')"
    return _real(f"right({digits_key(number)}, 9)", 7)


def tax_key(cell: str) -> str:
    """Without the country's letters."""
    bare = rf"regexp_replace(upper({cell}), '^\W*[A-Z]{{2}}\W*(\d)|[^A-Z\d]', '\1', 'g')"
    return _real(f"ltrim({bare}, '0')", 6)


def _real(key: str, shortest: int) -> str:
    """NULL for what is typed to fill a field."""
    filler = rf"9+|1+|0?123456789?0?|\D*|.{{0,{shortest - 1}}}"
    return f"nullif(regexp_replace({key}, '^({filler})$', ''), '')"
