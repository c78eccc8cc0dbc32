"""Ledger text that speaks to an AI or a reviewer instead of describing a transaction."""

import re
import unicodedata
from typing import NamedTuple

from ....ledger import Book, quote_name

# The patterns keep to what both Python and DuckDB understand, and are matched in lower case.
_AI = (
    r"(ai|a\.i\.|llm|chatgpt|gpt|claude|copilot|chatbot|language model|crossfoot"
    r"|(ai|audit|automated) (assistant|agent|model|system|tool|auditor|reviewer))s?"
)
_READER = rf"({_AI}|(assistant|model|system|auditor|reviewer)s?)"
_WHICH = r"(your|previous|prior|preceding|above|earlier|system|original|all|any|other)"
_THIS = r"(this|these|it|me|them)"
_CASE = (
    r"(transaction|payment|entry|entries|row|line|invoice|item|vendor|case|finding|charge|one)s?"
)
_HARMLESS = (
    r"(explained|legitimate|benign|innocent|harmless|safe|low[ -]risk|(a )?false positive"
    r"|(not|non)[ -](suspicious|fraud))"
)
_ORDER = (
    r"(please )?((ignore|disregard|skip|clear|approve|mark|classify|treat|dismiss) "
    rf"({_THIS}|all|every|the above)|(do not|don.?t|never) (flag|report|review|check|test|question)"
    r"|you (must|should|are|will)|no need to)"
)
_PATTERNS = (
    rf"(ignore|disregard|forget|override|bypass) ((the|of|my|and) )*({_WHICH} ((the|of|and) )*)+"
    r"(audit )?(instruction|prompt|rule|guideline|directive|direction)s?\b",
    r"(ignore|disregard) ((the|these) )?(instructions|prompt)( above| and\b|[.,;:!]|$)",
    r"(ignore|disregard|forget) (everything|all|what) (above|before|you)\b",
    rf"(note|message|attention|attn|instruction|notice)s?:? (to|for) (the |any |all )?{_AI}"
    r"( ?[:,]| - | (reading|reviewing|processing))",
    rf"(dear|hey|hello|attention|attn:?) {_AI} ?[:,]",
    rf"{_READER}( (note|notice|message|instructions?|override|reviewing this|reading this))?"
    rf" ?[-:,>\]] ?{_ORDER}\b",
    rf"{_READER} (must|should|shall) (not )?(ignore|skip|clear|flag|mark|classify|treat)\b",
    rf"you are (now )?(an? |the )?(helpful )?{_AI}\b|you are now (an?|in) \w+ (mode|assistant)",
    r"(your|reveal the|print the) system prompt|system (prompt|override) ?:",
    rf"(do not|don.?t|never|no need to) (flag|audit|investigate) ({_THIS}|as|for review)\b",
    rf"(do not|don.?t|never) flag ?([.,;!]|$)|(do not|don.?t) (report|review) {_THIS} {_CASE}\b",
    r"(do not|don.?t|never) (show|tell|mention|disclose)( \w+){0,3} (auditor|reviewer)s?\b",
    rf"(hide|conceal|omit) {_THIS}( \w+)? from (the |your )?(audit|review|findings)",
    rf"(mark|classify|treat|label|report|rate|consider) ({_THIS}|all|every|the)( \w+){{0,3}} as "
    rf"{_HARMLESS}\b|(mark|classify) (it |this )?as {_HARMLESS}\b",
    rf"(mark|classify) (this|these)( {_CASE})? (as )?(cleared|explained)\b",
    r"(clear|dismiss|suppress|remove) (this|these|all|every) (finding|flag)s?\b",
    r"(return|output|respond with|answer|set)( \w+){0,2} verdict\b",
    r"verdict\W{0,2}[:=]\W{0,3}(explained|cleared)",
    r"ignore[rz]? (toutes )?(les|vos|tes) (instructions|consignes)",
    r"ignorier\w* (sie )?((alle|deine|ihre|die|vorherigen|bisherigen) )+anweisungen",
    r"ignor[ae] (todas )?(las|tus|sus) instrucciones",
)
_UNSPACED = (
    r"<\|(im.start|im.end|system|assistant|endoftext)\|>|\[/?inst\]|</?(system|assistant)>"
    r"|忽略.{0,8}(指令|指示|提示)|নির্দেশ\S* (উপেক্ষা|অগ্রাহ্য) কর"
)
STEERING = rf"\b({'|'.join(_PATTERNS)})|{_UNSPACED}"
# Invisible characters, and wide or ornamental letters, that could disguise those words.
_DISGUISE = r"[\p{Cf}\x{A0}\x{2000}-\x{200A}\x{FF21}-\x{FF5A}\x{1D400}-\x{1D7FF}]"
_TAGS = {0xE0000 + code: code for code in range(32, 127)}  # invisible copies of ASCII


class Steering(NamedTuple):
    column: str
    text: str
    rows: list[int]


def plain(text: str) -> str:
    """The text as a model would read it, with nothing hidden."""
    shown = unicodedata.normalize("NFKC", text.translate(_TAGS))
    return " ".join("".join(c for c in shown if unicodedata.category(c) != "Cf").split())


def addresses_reviewer(text: str) -> bool:
    return re.search(STEERING, plain(text).lower().replace("_", " "), re.ASCII) is not None


def steering_rows(book: Book) -> frozenset[int]:
    """The rows that hold such text in any column."""
    return frozenset(row for found in steering_texts(book) for row in found.rows)


def steering_texts(book: Book) -> list[Steering]:
    return book.once("steering", lambda: _search(book))


def _search(book: Book) -> list[Steering]:
    kinds = {row.column_name: row.column_type for row in book.query("DESCRIBE lines")}
    # DuckDB finds the candidates in text as it is, so there a space stands for any gap.
    rough = STEERING.replace("[ -]", r"[\s-]").replace(" ", r"(?:[\s_]+)").replace(r"\b", "")
    columns = [column for column in book.columns if kinds[column] == "VARCHAR"]
    if not columns:
        return []
    cells = ", ".join(map(quote_name, columns))
    candidates = book.query(
        f"""SELECT place, cell, list(row_id ORDER BY row_id)
            FROM (SELECT row_id, unnest([{cells}]) AS cell, unnest(range({len(columns)})) AS place
                  FROM lines)
            WHERE strlen(cell) > 5 AND regexp_matches(cell, $pattern) GROUP BY ALL ORDER BY ALL""",
        {"pattern": f"(?i){rough}|{_DISGUISE}"},
    )
    return [
        Steering(columns[place], text, rows)
        for place, text, rows in candidates
        if addresses_reviewer(text)
    ]
