"""The grammar of sums, products and powers. It refuses each place where two readers would bracket differently."""

import math
from abc import ABC, abstractmethod

from bvtui.errors import InputError
from bvtui.expressions.cursor import CLOSERS, LETTERS, OPENERS, OPERANDS, Cursor
from bvtui.expressions.notation import Token
from bvtui.expressions.syntax_tree import CONDITIONS, ZERO, Node, apply, number, varies
from bvtui.expressions.vocabulary import FUNCTIONS

MAX_DEPTH = 40  # with MAX_OPERANDS, keeps every recursion over a tree within Python's limit
MAX_OPERANDS = 200
E = number(math.e)
PRODUCTS = {"*": "*", "/": "/", "//": "//", "%": "mod"}
R_PRODUCTS = {"%%": "mod", "%/%": "//"}  # in R these bind tighter than * and /


class Arithmetic(Cursor, ABC):
    """A recursive-descent parser. Its rules, loosest first: sum, product, remainder, signed, power, operand."""

    def __init__(self, tokens: list[Token], dialect: str | None) -> None:
        super().__init__(tokens)
        self.dialect = dialect
        self.depth = 0
        self.operands = 0

    @abstractmethod
    def operand(self) -> Node:
        """A number, a name, a call or anything in brackets."""

    @abstractmethod
    def bar_opens(self) -> bool:
        """Whether the next token, which follows a value, opens |...|."""

    def juxtaposed(self) -> bool:
        return self.next in OPERANDS or self.bar_opens()

    def sum(self) -> Node:
        total = self.product()
        while self.next in ("+", "-"):
            lost_power = self._after_e() and self.next == "-" and not (self.peek().spaced and self.peek(1).spaced)
            sign = self.advance().text
            term = self.product()
            if lost_power and varies(term):
                raise InputError("e-x is ambiguous; write e^(-x), or e - x with spaces")
            total = apply(sign, total, term)
        return total

    def _after_e(self) -> bool:
        """Whether the last token is an `e` that may have lost its superscript in pasting, as when e⁻ˣ becomes e-x."""
        return self.last == "e" and not self.peek(-1).marked and self.peek(-2).text not in ("^", "/")

    def product(self) -> Node:
        total = factor = self.remainder()
        while True:
            if self.next in PRODUCTS:
                self._check_percent()
                operation = PRODUCTS[self.advance().text]
                factor = self.remainder()
                if operation != "*":
                    self._check_divisor(operation, factor)
            elif self.juxtaposed():
                operation, factor = "*", self._implied_factor(factor)
            else:
                return total
            total = apply(operation, total, factor)

    def _implied_factor(self, previous: Node) -> Node:
        if self.next == "number" and previous.name not in CONDITIONS:  # (x > 0)2 cannot be a lost square
            if self.last == "number":
                raise InputError("an operator is missing between two numbers")
            value = f"{self.peek().value:g}"
            raise InputError(f"the {value} is ambiguous, as a power may have been lost; write ^{value} or *{value}")
        after_e = self._after_e()
        factor = self.signed()
        if after_e and varies(factor):
            raise InputError("e x is ambiguous; write e^(x) or e*x")
        if self.next in R_PRODUCTS:
            raise InputError(f"ax {self.next} b is ambiguous; add brackets")
        return factor

    def _check_percent(self) -> None:
        if self.next != "%":
            return
        if self.dialect:
            raise InputError(f"% is not a remainder in {self.dialect}; write mod(a, b), or leave it out")
        on_a_number = self.last == "number" and not self.peek().spaced and self.peek(-2).text != "^"
        if on_a_number and (self.peek(1).spaced or self.peek(1).text not in ("number", "pi", "tau", "(")):
            raise InputError("% is ambiguous; write a percentage as 0.05, and a remainder as mod(a, b)")

    def _check_divisor(self, operation: str, divisor: Node) -> None:
        """Refuse `1/2x`, where the divisor could be 2 or 2x. Its end is clear in `1/sqrt(2) x` and `1/2 sin(x)`."""
        if not self.juxtaposed() or self.next == "number":
            return
        if operation != "/":
            raise InputError("a % bx is ambiguous; write (a % b)x or a % (bx)")
        closed, spaced = self.last in CLOSERS, self.peek().spaced
        if self.last == "x" and self.peek(-2).text in FUNCTIONS:  # 1/sin x cos x
            clear = False
        elif varies(divisor):
            raised = self.peek(1).text == "^"
            clear = spaced and self.next not in OPENERS and (self.next not in LETTERS or closed or raised)
        else:
            clear = closed or (spaced and self.next not in LETTERS)
        if not clear:
            raise InputError("a/bx is ambiguous; write (a/b)x or a/(bx)")

    def remainder(self) -> Node:
        total = self.signed()
        while self.next in R_PRODUCTS:
            operation = R_PRODUCTS[self.advance().text]
            divisor = self.signed()
            self._check_divisor(operation, divisor)
            total = apply(operation, total, divisor)
        return total

    def signed(self) -> Node:
        self.descend()
        if self.take("+"):
            value = self.signed()
        elif self.take("-"):
            value = apply("negative", self.signed())
        else:
            value = self.power()
        self.depth -= 1
        return value

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"it is nested more than {MAX_DEPTH} deep")

    def power(self) -> Node:
        before = [self.peek(-2).text, self.last]
        base = self._positive_part()
        if not self.take("^"):
            return base
        self._check_dialect(*before)
        start = self.at
        exponent = self.signed()
        self._check_exponent(base, exponent, [token.text for token in self.tokens[start : self.at]])
        return apply("^", base, exponent)

    def _positive_part(self) -> Node:
        """An operand, with an optional positive-part suffix: (x - 1)_+ is max(x - 1, 0)."""
        self.operands += 1
        if self.operands > MAX_OPERANDS:
            raise InputError(f"it has more than {MAX_OPERANDS} parts")
        value = self.operand()
        if self.next == "_" and self.peek(1).text == "+" and varies(value):
            self.at += 2
            return apply("max", value, ZERO)
        return value

    def _check_dialect(self, earlier: str, before: str) -> None:
        """Refuse a^b^c and -x^2 where the dialect groups them differently, given the two tokens before the base."""
        negated = before == "-" and earlier not in ("number", "|", *LETTERS, *CLOSERS)
        if self.dialect and (before == "^" or (negated and earlier == "^")):
            raise InputError(f"{self.dialect} reads a^b^c as (a^b)^c; write that, or a^(b^c)")
        if self.dialect == "Excel" and negated:
            raise InputError("Excel reads -x^2 as (-x)^2; write that, or -(x^2)")

    def _check_exponent(self, base: Node, exponent: Node, texts: list[str]) -> None:
        """Refuse an unbracketed exponent that may have been meant to include what follows: e^2x, x^1/2, e^-x/2."""
        signed = texts[0] in ("+", "-")
        body = texts[1:] if signed else texts
        if texts[0] in OPENERS:
            return
        joined = not self.peek().spaced
        if self.next == "/":
            by_number = self.peek(1).text == "number"
            if by_number and body == ["number"] and abs(exponent.value) == 1:
                raise InputError("a^1/b is ambiguous; for a root, write a^(1/b)")
            by_constant = by_number or all(token.text != "x" for token in self.tokens[self.at :])
            if by_constant and base == E and signed and joined and varies(exponent):
                raise InputError("e^-x/2 is ambiguous; write e^(-x/2) or e^(-x)/2")
        constant = not varies(base) and not varies(exponent)
        if self.juxtaposed() and self.next != "number":
            another_power = self.next == "e" and self.peek(1).text == "^"
            letter = self.next in LETTERS and self.last not in CLOSERS and not another_power
            unclear = letter or (constant and (joined or base == E))
        else:
            unclear = self.next == "*" and joined and signed and constant and base == E
        if unclear:
            raise InputError("a^bx is ambiguous; write a^(bx) or (a^b)x")
