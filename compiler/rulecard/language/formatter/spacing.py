"""How the tokens of one line are spelt, and which have a space between them."""

from collections.abc import Iterator

from rulecard.language.parsed_lines import subtrees
from rulecard.language.syntax.parsed import Parsed
from rulecard.language.syntax.tokens import Token, quoted
from rulecard.model.diagnostics import Place


def spelt(tokens: list[Token], tree: Parsed) -> Iterator[tuple[Token, str]]:
    """Each token with its text, which starts with a space if one goes before it."""
    parts = list(subtrees(tree))
    operators = {part.parts[0].at for part in parts if part.form == "plus_or_minus" and tree.form != "band"}
    opens_call = {part.parts[0].at for part in parts if part.form in ("call", "request")}
    parameters = {part.at[:3] for part in parts if part.form == "parameters"}
    tags = {token.at for part in parts for token in _tag_names(part)}
    in_brackets = {token.at for part in parts if part.form == "tags" for token in part.parts}
    marks = {token.at for part in parts if part.form == "signs" for token in part.parts}
    tokens = [
        token
        for before, token in zip([None, *tokens], tokens, strict=False)
        if not _parts_tags(before, token, in_brackets)
    ]
    for index, token in enumerate(tokens):
        is_tight = (
            index == 0
            or (token.at in marks and tokens[index - 1][:2] != ("word", "footnote"))
            or (_sign(token) == "(" and (tokens[index - 1].at in opens_call or token.at[:3] in parameters))
            or _is_tight(tokens, index, operators)
        )
        yield token, " " * (not is_tight) + _text(token, token.at in tags)


def _parts_tags(before: Token | None, token: Token, tags: set[Place]) -> bool:
    return _sign(token) == "," and before is not None and before.at in tags


def _tag_names(part: Parsed) -> list[Token]:
    match part.form, part.parts:
        case ("tags", names) | ("excludes", [Parsed(parts=names)]):
            return names
        case "retire", [Token(value="tag"), Parsed(parts=names)]:
            return list(names)
        case ("rule", [Parsed(parts=[Token(value="tag")]), name, *_]) | ("amend", [Token(value="tag"), name, *_]):
            return [name]
        case ("coded" | "key", [code, *_]):
            return [code]
        case "seal", [Token(value="tag"), name, _]:
            return [name]
    return []


def _text(token: Token, is_tag: bool) -> str:
    if token.kind == "string":
        return quoted(token.value)
    if is_tag and token.value.upper().lower() == token.value:
        return token.value.upper()
    # Python writes a small İ as two characters, of which the second can't be in a name.
    return token.value.replace("i\u0307", "İ")


def _sign(token: Token) -> str:
    return token.value if token.kind == "sign" else ""


def _is_tight(tokens: list[Token], index: int, operators: set[Place]) -> bool:
    before, token = tokens[index - 1], tokens[index]
    if _sign(token) in (",", ":", ")", "]") or _sign(before) in ("(", "["):
        return True
    if token.kind == "dice" and _sign(before) == ")":
        return True
    if _is_yes_no(tokens, index) or _is_yes_no(tokens, index - 1):
        return True
    if _sign(token) in ("+", "-"):
        if token.at in operators:
            return _modifies_dice(tokens, index)
        if before.kind == "number":  # a row's rolls, as in 2-4 and 10+
            return True
    if _sign(before) in ("+", "-"):
        if before.at in operators:
            return _modifies_dice(tokens, index - 1)
        is_in_rolls = index > 1 and tokens[index - 2].kind == "number"
        return not is_in_rolls or token.kind == "number" or _sign(token) == "-"
    return False


def _is_yes_no(tokens: list[Token], slash: int) -> bool:
    around = [token[:2] for token in tokens[max(slash - 1, 0) : slash + 2]]
    return around == [("word", "yes"), ("sign", "/"), ("word", "no")]


def _modifies_dice(tokens: list[Token], sign: int) -> bool:
    """Players write 2d6+1 as one word."""
    is_whole = not any(_sign(token) in ("*", "/") for token in tokens[max(sign - 2, 0) : sign + 3])
    return tokens[sign - 1].kind == "dice" and tokens[sign + 1].kind == "number" and is_whole
