"""From mathematics as people paste it (on paper, numpy, MATLAB, R, Excel or LaTeX) to one set of tokens."""

import itertools
import re
import unicodedata
from typing import NamedTuple

from bvtui.errors import InputError, quote
from bvtui.expressions.vocabulary import MAX_INPUTS, NO_NOISE, ONE_AT_A_TIME, lost_power, split_word


class Token(NamedTuple):
    text: str  # a name, an operator, a bracket or "number"
    spaced: bool = False  # whether a space comes before this token
    marked: bool = False  # has a backslash, subscript or module prefix, so is not flattened text from a PDF
    value: float = 0.0  # a number's value; for "x", the number of the input, or 0 for plain x
    through: int = 0  # the last input of a span such as x1..x5


# Text around an expression that `unwrap` strips: comments, quotes, and heads such as `y =` or `lambda x:`
COMMENT = re.compile(r"#.*|; *%.*")
WRAPPER = re.compile(r"""\\\[(.*)\\\]|\\\((.*)\\\)|"([^"]*)"|'([^']*)'|`([^`]*)`|\{([^{}]*)\}""")
VARIABLES = r"(?:x|x_?[1₁](?: ?, ?(?:x_?[0-9₀-₉]+|\.\.\.|…))*)"
MAKER = (
    rf"(?:lambda {VARIABLES} ?:|(?:@|function|\\|def \w+) ?\( ?{VARIABLES} ?\)(?: ?:)?|\(?x\)? ?(?:->|↦|→|\\mapsto))"
)
DEFINED = rf"(?:(?:y|[fgh][0-9]?|fx|[fy]_?true|true_?[fy]|truth)(?: ?\( ?{VARIABLES} ?\))?|[a-dmpqr]\(x\))"
ASSIGN = r" ?(?::?=(?!=)|<-) ?"
HEAD = re.compile(rf"(?:[a-z][\w.]*{ASSIGN})?{MAKER} ?|{DEFINED}{ASSIGN}|=(?![=<>]) ?|return\b ?", re.IGNORECASE)
LONGEST_HEAD = 80
ITALICS = str.maketrans("𝑥𝑦𝑓𝑔", "xyfg")
MATLAB = re.compile(r"@ ?\(|\.\^|(?<![0-9])\.[*/]|~=")

# Characters and words with another spelling
LOOKALIKES = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("×⋅∗∙•", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("𝟙𝕀", r"\indicator ")
    | {"ˆ": "^", "∣": "|"}
)
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
DOTS = r"\. ?\.(?: ?\.)*|…|⋯|···|\\[lc]?dots[bc]?"
INPUT = r"[xX]_?(?:\{([0-9]+)\}|([0-9]+))"
DOUBLE_BAR = r"(?:[‖∥]|\\\||\\[lr]?Vert)"
LATEX_SPACE = r"\\(?:[,;: ]|q?quad)"
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\\\(?=[a-zA-Z])", r"\\"),
        (r"\\(?:left|[bB]igg?l) ?(?:\||\\vert)", r"\\lvert "),
        (r"\\(?:right|[bB]igg?r) ?(?:\||\\vert)", r"\\rvert "),
        (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|!)(?:(?<=!)|(?![a-zA-Z]))", ""),
        (LATEX_SPACE, " "),
        (rf"{DOUBLE_BAR}(.*?){DOUBLE_BAR}(?:_2(?![0-9])|_\{{2\}})?", r"\\norm(\1)"),
        (rf"{INPUT} ?,? ?(?:{DOTS}) ?,? ?{INPUT}", r"x_{\1\2:\3\4}"),
        (r"\\[dtc]frac", r"\\frac"),
        (r"\\frac ?([0-9]) ?([0-9])", r"\\frac{\1}{\2}"),
        (r"(?<![\\a-z])sqrt(?=\[[0-9]+\]\{)", r"\\sqrt"),
        (r"\\math(?:bbm?|bf|ds) ?\{?[1I]\}?|(?<![\w.^])[1I](?=_[{(\[])", r"\\indicator "),
        (r"(?<=\\indicator ) ?_(?!.*\} ?\(x\))", ""),
        (r"(?<![a-zA-Z])I(?=[(\[{])|\bas\.(?:numeric|double)", r"\\float"),
        (r"\bas\.integer", "trunc"),
        (r"\.astype\((?:np\.)?float[0-9]*\)|(?:(?<=\bpi)|(?<=\bPI)) ?\(\)", ""),
        (r"[_^]\{\+\}|(?<=[)x])\^\+(?![\w(.])", "_+"),
        (r"(\^(?:[0-9]+|\{[0-9]+\}))_\+", r"_+\1"),
    )
]
SPELLINGS = {
    "**": "^", ".^": "^", ".*": "*", "./": "/", "·": "*", "~=": "!=", "<>": "!=", "&&": "&", "π": "pi", "τ": "tau",
    "√": "sqrt", "∛": "cbrt", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "∧": "and", "∨": "or", "¬": "!",
    "⌊": "floor (", "⌋": ")", "⌈": "ceil (", "⌉": ")", "∞": "inf", r"\{": "(", r"\}": ")", r"\%": "%",
}  # fmt: skip
COMMANDS = {
    "cdot": "*", "times": "*", "ast": "*", "div": "/", "frac": "frac", "infty": "inf", "vert": "|",
    "lt": "<", "gt": ">", "le": "<=", "leq": "<=", "leqslant": "<=", "ge": ">=", "geq": ">=", "geqslant": ">=",
    "ne": "!=", "neq": "!=", "land": "and", "wedge": "and", "lor": "or", "vee": "or", "neg": "!", "lnot": "!",
    "lvert": "abs (", "rvert": ")", "lfloor": "floor (", "rfloor": ")", "lceil": "ceil (", "rceil": ")",
}  # fmt: skip
OPERATORS = {*"+-*/^%<>=!~&|?:,_()[]{}", "//", "%%", "%/%", "<=", ">=", "==", "!="}

# Text that the grammar would misread, or would refuse without naming the cause
TRAPS = [
    (re.compile(pattern), reason)
    for pattern, reason in (
        (r"\.random\b|\br(?:norm|unif|ng)\b|(?<![a-z])n\}? ?\( ?0 ?,", NO_NOISE),
        (r"@ ?\(|\bfunction ?\(|\blambda [a-z]|^[fgh] ?\([a-wyz]\) ?=", "the variable is x, and there is no other"),
        (
            r"\b(?:np|numpy|jnp|torch)\.(max|min) ?\(",
            r"numpy's \1 looks at every x at once; for two values, use \1imum",
        ),
        (r"[x)]\.(max|min|mean|std|sum|var|size)\b", rf"\1 {ONE_AT_A_TIME}"),
        (r"^y ?~", "it is a model formula; give only the function, such as 1 + 2x, or features such as '1, x'"),
        (r"\b[a-z]{2,} ?=(?!=)(?=[^()]*\))", "arguments cannot be named; give them in order"),
        (r" <- ", "<- assigns in R; to compare, write x < -2"),
        (
            r"(?<![a-z])x(\[[0-9:, ]+\]|\([0-9:, ]+\))",
            r"x\1 looks like an index; write x, an input such as x1, or a product with *",
        ),
        (r"\\begin\b", "LaTeX environments are not read; write cases as where(x < 0, a, b)"),
        (DOTS, "dots cannot stand for terms here; write each one out"),
        (r"(?<![\^0-9.])([0-9]+) ?\\frac\{([0-9]+)\}\{([0-9]+)\}", r"\1 \2/\3 is ambiguous; put + or * after the \1"),
        (r"(?<![\^0-9.])([0-9]+)·([0-9]+)(?![0-9.^])", r"\1·\2 is ambiguous; write \1.\2 or \1*\2"),
        (r"([0-9]) e(-[0-9]+)", r"'\1 e\2' is ambiguous; write \1e\2 or \1e^(\2)"),
        (r"\)\+ [-+] ", "')+' is ambiguous; for the positive part, write relu(...)"),
        (r"⌊[^⌈⌋]*⌉", "for the nearest whole number, write round(...)"),
        (r"sqrt\[([0-9]+)\]\((?<!\\sqrt\[.\]\()", r"sqrt[\1] is ambiguous; write root(x, \1) or sqrt(\1)*x"),
        (r"sinc(?:\}|\[)|\\sinc", "sinc has two definitions; write sin(x)/x, or sinc(x) for sin(pi x)/(pi x)"),
    )
]
TOKEN = re.compile(
    rf"""(?P<space>\ *)(?:
      (?P<whole>[0-9]*)(?P<fraction>[{FRACTIONS}])
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)
    | \\(?:operatorname\*?|math(?:rm|it|bf|sf|op)|text(?:rm)?|boldsymbol)\ ?\{{\ ?(?P<styled>[a-z][a-z0-9]*)\ ?\}}
    | \\(?P<command>[a-z]+)
    | (?P<module>(?:(?:np|numpy|jnp|math|torch|scipy|special|linalg)\.)*)(?P<word>[a-z][a-z0-9]*(?:_[a-z]{{2,}})*)
      (?:(?<=x)_(?P<brace>\{{)?(?P<subscript>[0-9]+)(?(brace)(?::(?P<through>[0-9]+))?\}}))?
    | (?P<symbol>\*\*|//|%/?%|&&|<>|[<>=!~]=|\.[*/^]|\\[{{}}%]|\S)
    )""",
    re.VERBOSE,
)


def unwrap(text: str) -> str:
    """The expression alone, on one line: without `$`, `y =`, `@(x)`, a last `;` or a comment."""
    text = " ".join(COMMENT.sub("", text).split())
    if text.count("$") % 2 == 0:
        text = text.replace("$", "")
    while True:
        text = re.sub(r"(?<![0-9.\\])(?<!\. )[.,]$", "", text.strip().rstrip("; "))
        if wrapped := WRAPPER.fullmatch(text):
            text = wrapped[wrapped.lastindex or 0]
        elif head := HEAD.match(text[:LONGEST_HEAD].translate(ITALICS)):
            text = text[head.end() :]
        else:
            return text


def dialect(text: str) -> str | None:
    """The source language, if it is plainly Excel or MATLAB. Both read some notation, such as a^b^c, differently."""
    if text.lstrip().startswith("="):
        return "Excel"
    return "MATLAB" if MATLAB.search(COMMENT.sub("", text)) else None


def tokenize(text: str) -> list[Token]:
    if lost := re.search(r"[0-9]e−([0-9.]+)[x𝑥]", text):
        raise InputError(f"{quote(lost[0])} is ambiguous; write e^(-{lost[1]}x), or put * before the x")
    text = _flatten(text)
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    text = text.lower()
    for pattern, reason in TRAPS:
        if trap := pattern.search(text):
            raise InputError(trap.expand(reason))
    return [token for match in TOKEN.finditer(text) for token in _tokens(match)]


def _flatten(text: str) -> str:
    """Plain characters, with superscripts as ^{...} and subscripts as _{...}."""
    if text.isascii():
        return text
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    parts = []
    for style, run in itertools.groupby(visible.translate(LOOKALIKES), _script_tag):
        typed = "".join(run)
        flat = unicodedata.normalize("NFKC", typed).translate(LOOKALIKES)
        if style == "<super>":
            parts.append("^{" + re.sub(r"(?<=[x)])(?=[0-9])", "^", flat) + "}")
        elif style == "<sub>":
            parts.append("_{" + flat + "}")
        else:
            parts.append(typed if style == "<fraction>" else flat)
    return "".join(parts)


def _script_tag(character: str) -> str:
    """Unicode's decomposition tag, such as "<super>" for ², "<sub>" for ₂ or "<fraction>" for ½."""
    return unicodedata.decomposition(character).partition(">")[0] + ">"


def _tokens(match: re.Match[str]) -> list[Token]:
    spaced = bool(match["space"])
    if match["number"]:
        return [Token("number", spaced, value=float(match["number"]))]
    if match["fraction"]:
        return [Token("number", spaced, value=float(match["whole"] or 0) + unicodedata.numeric(match["fraction"]))]
    command, symbol = match["command"] or match["styled"], match["symbol"]
    if command in COMMANDS:
        names = COMMANDS[command].split()
    elif symbol in SPELLINGS:
        names = SPELLINGS[symbol].split()
    elif symbol in OPERATORS:
        names = [symbol]
    elif symbol and not symbol.isalpha():
        raise InputError(f"{quote(symbol)} has no meaning here")
    else:
        raised = match.string.startswith(("^", "**", ".^"), match.end())
        names = split_word(command or symbol or match["word"], raised)
    marked = bool(command or match["module"])
    tokens = [_name(name) for name in names]
    if match["subscript"]:
        if names[-1] != "x":
            raise InputError(f"{names[-1]} cannot have a subscript")
        tokens[-1] = _subscripted(int(match["subscript"]), int(match["through"]) if match["through"] else None)
    tokens[0] = tokens[0]._replace(spaced=spaced, marked=marked or tokens[0].marked)
    return tokens


def _name(name: str) -> Token:
    if name[0] != "x" or name == "x":
        return Token(name)
    digits = name[1:]
    if digits[0] == "0" or int(digits) > MAX_INPUTS:
        raise InputError(f"{lost_power('x', digits)}; the inputs are x1 to x{MAX_INPUTS}")
    return Token("x", value=float(digits))


def _subscripted(first: int, through: int | None) -> Token:
    last = first if through is None else through
    if not 1 <= first <= last <= MAX_INPUTS:
        raise InputError(f"the inputs are x1 to x{MAX_INPUTS}, and a span of them runs upwards")
    return Token("x", marked=True, value=float(first), through=through or 0)


def doubtful_input(tokens: list[Token]) -> str | None:
    """A message if `x2` may be x² with its superscript lost. None if x1, x_2, sum or norm shows it is an input."""
    inputs = [token for token in tokens if token.text == "x" and token.value]
    plain = any(token.marked or token.value == 1 for token in inputs)
    if not inputs or plain or any(token.text in ("sum", "norm") for token in tokens):
        return None
    digits = f"{inputs[0].value:.0f}"
    return f"{lost_power('x', digits)}, or x_{digits} for an input"
