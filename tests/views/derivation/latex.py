"""The value of a LaTeX expression, as a reader takes it. SymPy's Lark parser cannot read most of the derivations."""

import operator
import re

import mpmath as mp

_SPACING = re.compile(r"\\,|\\displaystyle|\\left|\\right")
_NUMERAL = r"[0-9]+(?:\.[0-9]+)?"
_CONSTANTS = {"e": mp.e, r"\pi": mp.pi}
_COMMANDS = {r"\frac": (operator.truediv, 2), r"\binom": (mp.binomial, 2), r"\sqrt": (mp.sqrt, 1)}
_FUNCTIONS = {r"\exp": mp.exp, "exp": mp.exp, r"\Gamma": mp.gamma, r"\text{B}": mp.beta}


def evaluate(latex, values):
    """`values` gives the number for each piece of notation, such as `a^{*}` or `p(\\text{data})`."""
    values = _CONSTANTS | {_SPACING.sub("", name): value for name, value in values.items()}
    names = map(re.escape, sorted([*values, *_FUNCTIONS], key=len, reverse=True))
    token = "|".join([*names, _NUMERAL, r"\\[a-zA-Z]+", r"\S"])
    reader = _Reader(re.findall(token, _SPACING.sub("", latex)), values)
    value = reader.sum()
    reader.expect("")
    return value


class _Reader:
    def __init__(self, tokens, values):
        self.tokens, self.values = [*tokens, ""], values

    def took(self, *wanted):
        if found := self.tokens[0] in wanted:
            del self.tokens[0]
        return found

    def expect(self, wanted):
        assert self.took(wanted), f"Expected {wanted!r} before {''.join(self.tokens)!r}"

    def closed_by(self, bracket, value):
        self.expect(bracket)
        return value

    def sum(self):
        value = -self.product() if self.took("-") else self.product()
        while self.tokens[0] in ("+", "-"):
            value += {"+": 1, "-": -1}[self.tokens.pop(0)] * self.product()
        return value

    def product(self):
        value = self.power()
        while self.tokens[0] not in ("+", "-", ")", "}", ",", ""):
            if self.took("/"):
                value /= self.power()
            elif self.took(r"\cdot", r"\times"):
                value *= self.power()
            else:
                rest = "".join(self.tokens)
                assert not re.match(r"\{*[0-9]", rest), f"A numeral runs into the factor before {rest!r}"
                value *= self.power()
        return value

    def power(self):
        value = self.atom()
        if self.took("!"):
            return mp.factorial(value)
        return value ** self.argument() if self.took("^") else value

    def argument(self):
        if self.took("{"):
            return self.closed_by("}", self.sum())
        assert len(self.tokens[0]) == 1, f"Without braces, only the first character of {self.tokens[0]} is taken"
        return self.atom()

    def atom(self):
        token = self.tokens.pop(0)
        if token == "(":
            return self.closed_by(")", self.sum())
        if token == "{":  # braces are invisible, so they cannot bracket a sum or a sign
            return self.closed_by("}", self.atom())
        if token == r"\log":
            return mp.log(self.atom())
        if token in _COMMANDS:
            function, count = _COMMANDS[token]
            return function(*(self.argument() for _ in range(count)))
        if token in _FUNCTIONS:
            self.expect("(")
            arguments = [self.sum()]
            while self.took(","):
                arguments.append(self.sum())
            return self.closed_by(")", _FUNCTIONS[token](*arguments))
        assert token in self.values or re.fullmatch(_NUMERAL, token), f"{token!r} has no value"
        return mp.mpf(self.values.get(token, token))
