"""The grammar of a whole expression: conditions above the arithmetic, and operands below it."""

import itertools
from functools import partial, reduce

from bvtui.errors import InputError
from bvtui.expressions.arithmetic_grammar import Arithmetic
from bvtui.expressions.cursor import CLOSERS, LETTERS, OPENERS, OPERANDS, UNCLEAR_BARS
from bvtui.expressions.notation import Token
from bvtui.expressions.syntax_tree import (
    COMPARISONS,
    CONDITIONS,
    Node,
    X,
    apply,
    is_condition,
    number,
    unsummed,
    varies,
    walk,
)
from bvtui.expressions.vocabulary import CONSTANTS, FUNCTIONS

JOINS = {"or": 1, "and": 2, "|": 3, "&": 4}  # how tightly each binds; all are looser than a comparison
ROOTS = ("sqrt", "cbrt")
WAVES = ("sin", "cos", "tan")
FALSE_FRIENDS = {
    ("Excel", "log"): "LOG has base 10 in Excel and base e here; write LOG10 or LN",
    ("MATLAB", "square"): "square is a wave in MATLAB and a power here; write sign(sin(x)) or x^2",
}


def parse(tokens: list[Token], dialect: str | None) -> Node:
    if not tokens:
        raise InputError("it is empty; type an expression in x, such as sin(x)")
    grammar = Grammar(tokens, dialect)
    tree = grammar.expression()
    if grammar.next != "end":
        raise grammar.unexpected()
    if unsummed(tree) - {X}:
        raise InputError("a span of inputs belongs inside sum or norm, as in sum(x1..x5)")
    return tree


def _variable(token: Token) -> Node:
    first = Node("x", value=token.value)
    return Node("span", (first, Node("x", value=float(token.through)))) if token.through else first


def _join(operation: str, *sides: Node) -> Node:
    if not all(map(is_condition, sides)):
        raise InputError(f"'{operation}' joins conditions, as in (x > 0) {operation} (x < 1); bracket them together")
    return reduce(partial(apply, operation), sides)


class Grammar(Arithmetic):
    def __init__(self, tokens: list[Token], dialect: str | None) -> None:
        super().__init__(tokens, dialect)
        self.open: list[int] = []  # token positions of the unclosed brackets and bars
        self.bars_may_nest = False  # an earlier closing bar could be read as an opening one

    def expression(self) -> Node:
        value = self.joined()
        if self.take("if"):
            test = self.joined()
            return apply("where", test, value, self._otherwise("else"))
        if self.take("?"):
            return apply("where", value, self.expression(), self._otherwise(":"))
        return value

    def _otherwise(self, word: str) -> Node:
        if not self.take(word):
            raise InputError("a choice needs both of its values, as in 1 if x > 0 else -1")
        return self.expression()

    def joined(self, loosest: int = 1) -> Node:
        value = self.negation()
        while (binding := JOINS.get(self.next, 0)) >= loosest:
            width = self.bars_meaning_or() if self.next == "|" else 1
            if not width or (self.next == "|" and self._in_bars()):
                break
            operation = "and" if self.next in ("and", "&") else "or"
            self.at += width
            value = _join(operation, value, self.joined(binding + 1))
        return value

    def negation(self) -> Node:
        if not self.take("not", "!"):
            return self.comparison()
        word = self.last
        self.descend()
        value = self.negation()
        self.depth -= 1
        if value.name not in (*CONDITIONS, "x") or (word == "not" and self.next in ("&", "|")):
            raise InputError(f"it is not clear what '{word}' applies to; bracket it, as in ({word} (x > 0))")
        return apply("not", value)

    def comparison(self) -> Node:
        beside_join = self.last in ("&", "|")
        sides, tests, places = [self.sum()], [], []
        while self.next in COMPARISONS or (self.next == "=" and self.open):
            places.append(self.at)
            test = self.advance().text
            tests.append("==" if test == "=" else test)
            sides.append(self.sum())
        if not tests:
            return sides[0]
        if (beside_join or self.next in ("&", "|")) and any(side.name in CONDITIONS for side in sides):
            raise InputError("languages differ on whether & and | come before a comparison; add brackets")
        if len(tests) > 1:
            self._check_chain(sides, tests, self.tokens[places[0] : places[-1]])
        return _join("and", *(apply(test, *pair) for test, pair in zip(tests, itertools.pairwise(sides), strict=True)))

    @staticmethod
    def _check_chain(sides: list[Node], tests: list[str], middle: list[Token]) -> None:
        """`0 < x < 1` is a chain, but `x>0 + x>1` was meant as two conditions."""
        one_way = len({test[0] for test in tests}) == 1
        run_together = sum(map(varies, sides)) > 1 and any(token.text in ("+", "-", "*") for token in middle)
        nested = any(node.name in COMPARISONS for side in sides[1:-1] for node in walk(side))  # would double the tree
        if not one_way or run_together or nested:
            raise InputError("its comparisons run together; bracket each one, as in (x > 0) + (x > 1)")

    def operand(self) -> Node:
        if self.next in OPENERS:
            return self._bracketed()
        if self.next == "|":
            return self._bars()
        if self.next in FUNCTIONS:
            return self._call()
        if self.next in ("if", "and", "or") and self.peek(1).text == "(":
            return self._keyword_call()
        if self.take("~", "!", "not"):
            negated = self._inner_operand()
            if not is_condition(negated):
                raise InputError("only a condition in brackets can be negated here, as in ~(x > 0)")
            return apply("not", negated)
        if self.take("frac"):
            return apply("/", self._inner_operand(), self._inner_operand())
        if self.take("number"):
            return number(self.peek(-1).value)
        if self.take("x"):
            return _variable(self.peek(-1))
        if self.take(*CONSTANTS):
            return number(CONSTANTS[self.last])
        raise self.unexpected()

    def _inner_operand(self) -> Node:
        self.descend()
        value = self.operand()
        self.depth -= 1
        return value

    def _bracketed(self) -> Node:
        first, *others = self._arguments()
        if others:
            raise InputError("it must be one expression, and decimals take a point, not a comma")
        return first

    def _arguments(self) -> list[Node]:
        self.open.append(self.at)
        self.advance()
        values = [self.expression()]
        while self.take(","):
            values.append(self.expression())
        if not self.take(*CLOSERS):
            raise self.unexpected()
        self.open.pop()
        return values

    def _in_bars(self) -> bool:
        return bool(self.open) and self.tokens[self.open[-1]].text == "|"

    def bar_opens(self) -> bool:
        if self.next != "|":
            return False
        if not self._in_bars():
            return not self.bars_meaning_or()
        # A bar closes as soon as it can, unless it would close on a mere number, as in |2|x| - 1|.
        so_far = [token.text for token in self.tokens[self.open[-1] : self.at]]
        to_come = [token.text for token in self.tokens[self.at :]]
        return "x" not in so_far and to_come.count("|") >= 3 and self.peek(1).text in OPERANDS

    def _bars(self) -> Node:
        could_close = self.last in ("number", "|", *LETTERS, *CLOSERS)
        self.open.append(self.at)
        self.advance()
        signed = self.next in ("+", "-")
        value = self.expression()
        if not self.take("|"):
            raise self.unexpected()
        self.open.pop()
        if could_close and self.bars_may_nest and (signed or not varies(value)):  # as in |x - 2|x| - 1|
            raise InputError(UNCLEAR_BARS)
        self.bars_may_nest = self.next in OPERANDS or not varies(value)
        return apply("abs", value)

    def _keyword_call(self) -> Node:
        """Excel's IF(a, b, c), AND(a, b) and OR(a, b), and R's if (a) b else c."""
        word = self.advance().text
        arguments = self._arguments()
        if word != "if":
            return _join(word, *arguments)
        if len(arguments) == 1:
            return apply("where", arguments[0], self.expression(), self._otherwise("else"))
        if len(arguments) != 3:
            raise InputError("a choice needs both of its values, as in if(x > 0, 1, -1)")
        return apply("where", *arguments)

    def _call(self) -> Node:
        token = self.advance()
        name, extra, power = token.text, [], None
        if name == "log" and self.take("_"):
            extra = [self._inner_operand()]
        elif name == "sqrt" and token.marked and self.next == "[":
            name, extra = "root", [self._bracketed()]
        if self.take("^"):
            power = self._function_power(name)
        invisible = self.next == "{" and token.marked and name in WAVES  # LaTeX prints \sin{2}x as sin 2x
        arguments = self._arguments() if self.next in OPENERS else [self._bare_argument(token)]
        if invisible and not varies(arguments[0]) and self.next in LETTERS:
            raise InputError(f"it is not clear what {name} applies to; write {name}(...)")
        arguments += extra
        if len(arguments) == 1 and (reason := FALSE_FRIENDS.get((self.dialect or "", name))):
            raise InputError(reason)
        try:
            value = FUNCTIONS[name](*arguments)
        except TypeError:
            comma = "; decimals take a point, not a comma" if arguments[1:] and not varies(arguments[0]) else ""
            raise InputError(f"{name} has the wrong number of arguments{comma}") from None
        return apply("^", value, power) if power else value

    def _function_power(self, name: str) -> Node:
        """Read the exponent in sin^2(x). It must be a positive number: sin^-1 could mean asin or 1/sin."""
        if self.next in ("number", *OPENERS):
            power = self._inner_operand()
            if power.name == "number" and power.value > 0 and (self.next in OPERANDS or self.next == "|"):
                return power
        if name in WAVES:
            raise InputError(f"this power of {name} is ambiguous; write a{name}(x), 1/{name}(x) or {name}(x)^2")
        raise InputError(f"{name} needs brackets, as in {name}(x) or {name}(x)^2")

    def _bare_argument(self, function: Token) -> Node:
        """The unbracketed argument in `sin x`, `sin 2πx` or `log |x|`. Refused if what follows could be part of it."""
        name = function.text
        if self.next not in OPERANDS and self.next != "|":
            raise InputError(f"{name} needs brackets, as in {name}(x)")
        unclear = InputError(f"it is not clear what {name} applies to; write {name}(...)")
        value = self._inner_operand()
        while not varies(value) and self.next in ("x", "pi", "tau") and name not in ROOTS:
            lost_power = (
                self.peek(-2) is function and self.last == "number" and not function.marked
            )  # "sin 2 x" may be a pasted sin²x
            if self.peek().spaced and (name not in WAVES or (lost_power and self.next == "x")):
                raise unclear
            value = apply("*", value, self._inner_operand())
        if self.next in ("^", "/", "_") or (self.next in OPERANDS and self.next not in FUNCTIONS):
            raise unclear
        multiplied = self.next == "*" or self.juxtaposed()
        apart = self.peek().spaced and name not in WAVES and self.next != "|"  # ln 2 * x, unlike sin 2*x
        if multiplied and not varies(value) and name not in ROOTS and not apart:
            raise unclear
        return value
