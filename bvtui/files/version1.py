"""Files of format version 1, brought up to date as they are read.

Version 1's parser guessed at text that is now refused as ambiguous: `(x-2)2` was a product. Such text is rewritten
to spell out the guess. Text that the current parser accepts stays as it is, and so does text that both refuse.
"""

import ast
import itertools
import re
import tomllib
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bvtui.errors import InputError
from bvtui.expressions.function import MAX_LENGTH, parse_function, split_list
from bvtui.files.escapes import keep_backslashes
from bvtui.options.kinds import DOTS, GROUPED, Expressions, Interval, parse_number, plain
from bvtui.options.sweep import split_sweep


def read_version1(text: str) -> dict[str, Any]:
    """Parse a version 1 file, which must be valid TOML, into a document of the current format."""
    return _upgraded(tomllib.loads(keep_backslashes(text)))


def _upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """Upgrade an experiment file, a lesson or one step. Invalid values pass through, for the usual checks to report."""
    new = dict(document)
    for key, value in document.items():
        if key in ("experiment", "pin") and isinstance(value, dict):
            new[key] = _experiment(value)
        elif key == "step" and isinstance(value, list):
            new[key] = [_upgraded(step) if isinstance(step, dict) else step for step in value]
        elif key == "feature":
            new[key] = _rewritten(value, parse_function)
        elif key == "arrived":
            new[key] = _number(value)
    return new


def _experiment(options: dict[str, Any]) -> dict[str, Any]:
    new = {key: _option(key, value) for key, value in options.items()}
    if re.split(r"[-_\s]+", str(options.get("preset")).strip().lower()) == ["double", "descent"]:
        return {"design": "uniform"} | new  # as this preset was in version 1
    return new


def _option(key: str, value: Any) -> Any:
    name = key.lower()
    if name == "truth":
        return _rewritten(value, parse_function)
    if name == "features":
        return _features(value)
    if name == "sweep":
        return _sweep(value)
    if name == "range":
        ends = Interval._split(value) if isinstance(value, str) else value
        return value if _numbers(ends) == ends else _numbers(ends)
    if name in ("x0", "x₀") and isinstance(value, str) and (key != "x0" or GROUPED.fullmatch(value.strip())):
        with suppress(InputError):
            return parse_number(value)  # in version 1, "1 000" was a thousand, and not two coordinates
    return _number(value)


def _features(value: Any) -> Any:
    if isinstance(value, list):
        return [_rewritten(item, parse_function) for item in value]
    if not isinstance(value, str) or _accepts(Expressions().parse, value):
        return value
    items = split_list(value)
    text = ", ".join(_rewritten(item, Expressions().parse) for item in items)
    return text if all(map(_explicit, items)) and _accepts(Expressions().parse, text) else value


def _sweep(value: Any) -> Any:
    try:
        knob, values = split_sweep(value)
    except InputError:
        return value
    if isinstance(values, str):
        text = re.sub(DOTS, "..", re.sub(r"^\[(.*)\]$", r"\1", values.strip()))
        values = split_list(text) if re.search("[,;(]", text) else text.split()
    return value if _numbers(values) == values else [knob, _numbers(values)]


def _numbers(values: Any) -> Any:
    """Upgrade a number or a list of numbers, any of which may be a range, LOW..HIGH:COUNT."""
    if isinstance(values, list):
        return [_numbers(value) for value in values]
    return "".join(map(_number, re.split(r"(\.\.|:)", values))) if isinstance(values, str) else values


def _number(value: Any) -> Any:
    text = _rewritten(value, parse_number)
    return value if text is value else plain(parse_number(text))


def _rewritten(value: Any, read: Callable[[str], object]) -> Any:
    if not isinstance(value, str) or _accepts(read, value):
        return value
    text = _explicit(value)
    return text if text and _accepts(read, text) else value


def _accepts(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except InputError:
        return False
    return True


# The notation of version 1. It is Python's, once bars are calls and every product and call is written out.

LETTERS = ("x", "pi", "e", "tau")
KEYWORDS = ("if", "else", "and", "or", "not")
FUNCTIONS = (
    "sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "asin", "acos", "atan", "sinc", "square",
    "exp", "expm1", "log", "ln", "log2", "log10", "log1p", "sigmoid", "abs", "sqrt", "cbrt", "sign", "sgn", "floor",
    "ceil", "round", "step", "heaviside", "relu", "min", "max", "minimum", "maximum", "clip", "mod", "where", "pow",
    "power",
)  # fmt: skip
OPERATORS = (*"+-*/%<>(),&|", "**", "//", "<=", ">=", "==", "!=")
SYMBOLS = str.maketrans(
    {"π": " pi ", "τ": " tau ", "√": " sqrt ", "≤": "<=", "≥": ">=", "≠": "!=", "^": "**"}
    | dict(zip("−–×·⋅÷⁄[]{}", "--***//()()", strict=True))
)
LEFT_SIDE = re.compile(r"^(?:(?:y|[fg] ?\( ?x ?\)) ?=(?!=)|lambda x ?:) ?", re.IGNORECASE)
TOKEN = re.compile(r"((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)|([a-z_][0-9a-z_]*|\*\*|//|[<>=!]=|\S)")
NAME = re.compile("|".join(sorted([*FUNCTIONS, *LETTERS], key=len, reverse=True)))


def _explicit(typed: str) -> str | None:
    """The expression with nothing left to guess, or None if version 1 refused it too. It is parsed, and never run."""
    text = LEFT_SIDE.sub("", " ".join(typed.split()))
    if len(text) > MAX_LENGTH:
        return None
    try:
        source = " ".join(_products(_calls(_bars(_tokens(text)))))
        text = ast.unparse(_Plain().visit(ast.parse(source, mode="eval")))
    except (SyntaxError, RecursionError, MemoryError):
        return None
    return re.sub(r" ([*/^]) ", r"\1", text.replace("**", "^"))


def _tokens(text: str) -> list[str]:
    text = re.sub("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^(\g<0>)", text)
    text = re.sub("[¼½¾⅓⅔]", r"(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(SYMBOLS)
    tokens = []
    for number, word in TOKEN.findall(re.sub(r"\b(?:np|numpy|math)\.", "", text)):
        names = NAME.findall(word)
        if number:
            tokens.append(repr(min(float(number), 1e308)))
        elif word in (*OPERATORS, *KEYWORDS, "e"):
            tokens.append(word)
        elif "".join(names) == word and "e" not in names:
            tokens += names
        else:
            raise SyntaxError
    return tokens


def _ends_value(token: str) -> bool:
    return token == ")" or token in LETTERS or token[:1].isdigit()


def _bars(tokens: list[str]) -> list[str]:
    """Rewrite |a| as abs(a), closing each bar as early as possible. With an odd count of bars, all mean `or`."""
    if tokens.count("|") % 2:
        return tokens
    out: list[str] = []
    depth = 0
    for token in tokens:
        if token != "|":
            out.append(token)
        elif depth and _ends_value(out[-1]):
            out.append(")")
            depth -= 1
        else:
            out += ["abs", "("]
            depth += 1
    return out


def _calls(tokens: list[str]) -> list[str]:
    """Add a call's missing brackets: `sin x` becomes sin(x). The argument is the one number or letter that follows."""
    out = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        value_follows = after != ")" and _ends_value(after)
        if token in FUNCTIONS and after != "(" and not value_follows:
            raise SyntaxError
        if before not in FUNCTIONS or token == "(":
            out.append(token)
        elif after in ("**", "/", "(") or value_follows:
            raise SyntaxError
        else:
            out += ["(", token, ")"]
    return out


def _products(tokens: list[str]) -> list[str]:
    out = tokens[:1]
    for token in tokens[1:]:
        if token == "/" and out[-2:] == ["**", "1.0"]:
            raise SyntaxError
        if _ends_value(out[-1]) and (token == "(" or (token[0].isalnum() and token not in KEYWORDS)):
            before = next((earlier for earlier in reversed(out[-3:-1]) if earlier != "-"), "")
            if (token[0].isdigit() and out[-1] != ")") or (token in LETTERS and before in ("/", "**")):
                raise SyntaxError
            out.append("*")
        out.append(token)
    return out


class _Plain(ast.NodeTransformer):
    """Rewrites Python forms that the current parser may refuse, such as a % b, min(x) and chained comparisons."""

    def visit(self, node: ast.AST) -> Any:
        match self.generic_visit(node):
            case ast.Constant(value):
                return ast.Name(plain(value))
            case ast.Call(ast.Name("min" | "max"), [only]) | ast.BinOp(only, ast.Pow(), ast.Name("1")):
                return only
            case ast.BinOp(left, ast.Mod(), right):
                return ast.Call(ast.Name("mod"), [left, right], [])
            case ast.IfExp(test, yes, no):
                return ast.Call(ast.Name("where"), [test, yes, no], [])
            case ast.UnaryOp(ast.Not(), operand):
                return ast.Compare(operand, [ast.Eq()], [ast.Name("0")])
            case ast.BinOp(left, ast.BitAnd(), right):
                return _joined(ast.And(), [left, right])
            case ast.BinOp(left, ast.BitOr(), right):
                return _joined(ast.Or(), [left, right])
            case ast.BoolOp(word, sides):
                return _joined(word, sides)
            case ast.Compare(first, [_, _, *_] as tests, others):
                if len(ast.unparse(node)) > 2 * MAX_LENGTH:
                    raise SyntaxError  # nested chains double in length at each level
                pairs = zip(tests, itertools.pairwise([first, *others]), strict=True)
                return ast.BoolOp(ast.And(), [ast.Compare(left, [test], [right]) for test, (left, right) in pairs])
        return node


def _joined(word: ast.boolop, sides: list[ast.expr]) -> ast.BoolOp:
    """Join with `and` or `or`. Version 1 took any nonzero number as true, so a plain value becomes `value != 0`."""
    conditions: list[ast.expr] = []
    for side in sides:
        is_condition = isinstance(side, ast.Compare | ast.BoolOp)
        conditions.append(side if is_condition else ast.Compare(side, [ast.NotEq()], [ast.Name("0")]))
    return ast.BoolOp(word, conditions)
