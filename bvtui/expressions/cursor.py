"""A place in an expression's tokens, and what can be told from the tokens around it."""

from bvtui.errors import InputError, quote
from bvtui.expressions.notation import Token
from bvtui.expressions.syntax_tree import CONDITIONS
from bvtui.expressions.vocabulary import CONSTANTS, FUNCTIONS

OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
LETTERS = ("x", *CONSTANTS)
OPERANDS = frozenset(("number", "frac", *LETTERS, *OPENERS, *FUNCTIONS))  # tokens that start an operand
END = Token("end")
UNCLEAR_BARS = "it is not clear how its bars pair up; write abs(...) for a size, and 'or' between conditions"


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0

    def peek(self, offset: int = 0) -> Token:
        """The next token, or with a negative offset one that has been read."""
        at = self.at + offset
        return self.tokens[at] if 0 <= at < len(self.tokens) else END

    @property
    def next(self) -> str:
        return self.peek().text

    @property
    def last(self) -> str:
        return self.peek(-1).text

    def advance(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def take(self, *texts: str) -> bool:
        found = self.next in texts
        if found:
            self.at += 1
        return found

    def bars_meaning_or(self) -> int:
        """After a value, how many bars spell `or` here: 1 for |, 2 for ||, and 0 if the next one opens |...|."""
        if self.next != "|" or not any(token.text in CONDITIONS for token in self.tokens[: self.at]):
            return 0
        bars, depth = 0, 0
        for token in self.tokens[self.at :]:
            if token.text in CONDITIONS:  # bars of |...| come in pairs, so an odd count means the first is `or`
                if bars % 2:
                    return 1
                return 2 if self.peek(1).text == "|" and not self.peek(1).spaced else 0
            if token.text in OPENERS:
                depth += 1
            elif token.text in CLOSERS:
                depth -= 1
            elif token.text == "|" and depth == 0:
                bars += 1
            if depth < 0:
                break
        return 0

    def unexpected(self) -> InputError:
        """Why the next token cannot stand where it does."""
        texts = [token.text for token in self.tokens]
        if sum(text in OPENERS for text in texts) != sum(text in CLOSERS for text in texts):
            return InputError("its brackets do not pair up")
        if self.next == ",":
            return InputError("it must be one expression, and decimals take a point, not a comma")
        if self.next == "=":
            return InputError("it is an equation; give one expression in x, and compare with ==, <= or >=")
        if self.next == "!":
            return InputError("there is no factorial; write the number out")
        if self.next == "_":
            return InputError("this subscript has no meaning; the variable is x, or x1, x2 and so on")
        if "|" in texts:
            return InputError(UNCLEAR_BARS)
        if self.next == "end":
            return InputError("something is missing at its end")
        return InputError(f"{quote(self.next)} is out of place; try something like sin(x) + x^2/4")
