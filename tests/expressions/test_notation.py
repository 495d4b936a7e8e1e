"""Each expression means what its author meant, or is refused with the cause."""

import numpy as np
import pytest
from numpy import cos, e, exp, log, pi, sin, sqrt
from pytest import approx

from bvtui.errors import InputError
from bvtui.expressions.function import parse_function

x = np.array([-2.6, -1.7, -0.8, -0.3, 0.2, 0.7, 1.4, 2.3, 2.9])
relu = np.maximum(x, 0)

MEANINGS = [
    # MATLAB
    (x**2, ["x.^2", "@(x) x.^2;", "f = @(x) x .* x; % a parabola", "power(x, 2)", "y = x.^2"]),
    (x / 2, ["0.5 .* x", "x./2", "1./2.*x", r"\frac{1}{2}x", r"\frac12x", r"\dfrac x 2", r"\tfrac{x}2", "½x"]),
    (x <= 0, ["~(x > 0)", "!(x > 0)", "!x > 0", "not x > 0", "NOT(x>0)", r"x \leq 0", "x ⩽ 0", r"\neg (x > 0)"]),
    (np.cbrt(x), ["nthroot(x, 3)", r"\sqrt[3]{x}", "∛x", "sqrt[3]{x}"]),
    (np.sign(x) * abs(x) ** 0.2, [r"\sqrt[5]{x}"]),
    (x - 2 * np.trunc(x / 2), ["rem(x, 2)", "np.fmod(x, 2)", "x - 2*fix(x/2)"]),
    # R
    (sin(x), ["function(x) sin(x)", "f <- function(x) { return(sin(x)) }", r"\(x) sin(x)", "y <- sin(x)  # truth"]),
    (sin(x), ["def f(x):\n    return np.sin(x)", "x -> sin x", "g(x) := Sin[x]", r"\(\sin x\)", '"sin(x)"']),
    (relu, ["pmax(x, 0)", "ifelse(x > 0, x, 0)", "if (x < 0) 0 else x", "=IF(x>0,x,0)", "x > 0 ? x : 0", "x_+", "x₊"]),
    (
        relu,
        ["x I(x > 0)", r"x\mathbb{1}_{x>0}", "x 1_{x>0}", r"\max\{0, x\}", "x*as.numeric(x>0)", "(x>0)|x|", "(x)^+"],
    ),
    (2 * (x > 0), [r"2\mathbf{1}[x>0]", "2𝟙(x>0)", "2*int(x>0)", "2*(x>0).astype(float)", "!(x<=0) ? 2 : 0"]),
    (np.maximum(x - 1, 0) ** 3, ["(x-1)_+^3", "(x-1)^3_+", "(x−1)³₊", "(x-1)_{+}^{3}"]),
    (2 * (x % 3), ["2*x %% 3"]),
    (2 * x % 3, ["2*x % 3", "2x%3"]),
    (2 * (x // 2), ["2*x %/% 2", "2⌊x/2⌋", r"2\left\lfloor x/2 \right\rfloor"]),
    # Conditions
    (x < -2, ["x<-2", "x <-2", "x < -2"]),
    ((x > 0) & (x < 1), ["x>0 & x<1", "x>0 && x<1", "(x>0)&(x<1)", "AND(x>0,x<1)", r"x>0 \land x<1", "1>x>0"]),
    ((x > 0) & (x < 1), ["np.logical_and(x>0, x<1)", "step(x) & step(1-x)", "not x<0 and x<1", "!(x<0) & x<1"]),
    ((abs(x) > 2) | (abs(x) < 1), ["(x<-2)|(x>2)|(abs(x)<1)", "x<-2 | x>2 | |x|<1", "|x|>2||(|x|<1)", "|x|>2|||x|<1"]),
    ((abs(x) > 2) | (abs(x) < 1), ["x<-2 || x>2 || 2|x|<2", "x<-2 | x>-1 & x<1 | x>2", "OR(|x|>2, |x|<1)"]),
    (x > 2 * abs(x - 1), ["x > 2|x-1|"]),
    (x != 0.2, ["x ~= 0.2", "x <> 0.2", r"x \neq 0.2", "IF(x=0.2, 0, 1)"]),
    # Bars
    (abs(2 * abs(x) - 1), ["|2|x|-1|", "|1 - 2|x||", "|2*|x| - 1|", r"\left|2\left|x\right|-1\right|"]),
    (abs(abs(x) - 1), ["||x|-1|", r"\lvert \lvert x \rvert - 1 \rvert"]),
    (abs(x) * abs(x - 1), ["|x||x-1|", "|x| |1-x|", "|x||-x+1|"]),
    (abs(x) - x * abs(x - 1), ["|x|-x|x-1|", "|x| - x|-x+1|"]),
    (log(abs(x)), ["ln|x|", r"\ln\left|x\right|", r"\log_e |x|", "log abs(x)"]),
    # LaTeX
    (sin(pi * x), [r"\sin(\pi x)", r"$\sin\left(\pi x\right)$", r"\sin \pi x", r"\[ f(x) = \sin{\pi x}. \]"]),
    (sin(pi * x), ["=SIN(PI()*x)", r"\\sin(\\pi x)", "𝑓(𝑥) = sin\u2061(𝜋𝑥)", r"\sin(\pi \cdot x)"]),
    (sin(2 * pi * x), [r"\sin 2\pi x", "sin 2πx", r"\sin(2\,\pi\,x)", r"\sin\big(2 \times \pi x\big)"]),
    (sin(x / 2), [r"\sin\frac{x}{2}", "sin ½x", r"\sin\frac{1}{2}x"]),
    (sin(x) ** 2, [r"\sin^2 x", r"\sin^{2}(x)", "sin²x", "sin^2(x)", r"\sin^2x", "sin(x)^2"]),
    (sin(x) * cos(x), [r"\sin x\cos x", "sin x cos x", "sinxcosx"]),
    (exp(-(x**2)), ["e^{-x^2}", r"\mathrm{e}^{-x^{2}}", r"\exp\left\{-x^2\right\}", "e⁻ˣ²", "eˆ(−xˆ2)"]),
    (x**2 * exp(-x), ["x^2 e^{-x}", "x^2e^-x", "x²e⁻ˣ", "xxe^(-x)"]),
    (2**x, ["2ˣ", "2.^x", "np.exp2(x)"]),
    (np.sign(x), [r"\operatorname{sgn}(x)", r"\text{sign}(x)", r"\mathrm{sgn}\,x"]),
    (np.log2(x + 3), [r"\log_2(x+3)", r"\log_{2}{(x+3)}", "log₂(x+3)", "log(x+3, 2)", "math.log2(x+3)"]),
    (log(x + 3) / log(5), ["log(x+3, 5)", r"\log_5 (x+3)"]),
    (1 / (1 + exp(-x)), [r"\frac{1}{1+e^{-x}}", "plogis(x)", "scipy.special.expit(x)"]),
    (exp(-(x**2) / 2) / sqrt(2 * pi), [r"\frac{1}{\sqrt{2\pi}}e^{-\frac{x^2}{2}}", "1/sqrt(2pi) exp(-x^2/2)"]),
    # On paper
    (1.5 * x, ["1½x", "1.5 x", "(3/2)x", "3/(2)x", "3·x/2"]),
    (np.where(x < 0, 2, 3), ["(x<0)2 + (x>0)3"]),
    (exp(-x) / (1 + exp(-x)) ** 2, ["e^-x/(1+e^-x)^2"]),
    (2.125 * x, ["2⅛x"]),
    (sin(x) / 2, ["1/2 sin(x)", "1/2*sin x"]),
    (x**2 * (x + 1), ["x^2(x+1)", "x²(x+1)"]),
    (x**2 / 3, ["x^2/3"]),
    (e - x, ["e - x", "np.e-x"]),
    (x + e, ["x + e"]),
    ((exp(x) - 1) / (e - 1), ["(e^x-1)/(e-1)"]),
    (sqrt(2) * x, ["√2*x", r"\sqrt{2}x", "√(2)x"]),
    (np.round(x / 3, 1), ["round(x/3, 1)"]),
    (relu, ["np.clip(x, 0, np.inf)", "np.maximum(x, 0)", "max(0, x)"]),
    (1 / cos(x) + 2 / sin(x) + 3 / np.tan(x), [r"\sec x + 2\csc x + 3\cot x"]),
    (log(1 + exp(x)) + np.arcsinh(x), ["softplus(x) + arcsinh(x)"]),
]

REFUSALS = {
    "power may have been lost": ["(x-2)2+4", "sin(x)2", "(x+1) 2", "|x|2", "x 2", "(x+3)0.5", "x½", r"\frac{x}{2}3"],
    "ambiguous": [
        "3x2 + x", "sin2(x)", "sin2x", "log2x", "ex", "xe-x", "1/(1+e-x)", "2e−x", "e −x", "2e−3x", "e x", "e(-x^2)",
        "1/2x", "1/2(x+1)", "1/(x+4)(x+5)", "1/x(x+1)", "1/2|x|", "x % 2pi", "x//2x", "2x %% 3", "x + 5% - 1", "50%x",
        "x^1/2", "x^-1/2", "e^2x", "e^-2(x-1)^2", "e^-2|x|", "e^-½x²", "e^-x^2/2", "e^-2*x", r"\sin^{-1} x", "0·5x",
        r"2\frac{1}{2}x", "(x-1)+ - x", "y = 2x + e", "sqrt[3](x)", "1.5 e-3", "1/sin x cos x",
        "e^-(x-1)^2/2", "e^-(1/2)x^2", "e^-x^2/(2*0.3^2)",
    ],
    "not clear what": [
        "sin x^2", "sin x/x", "sin 2*x", "sin pi*x", "sin 2 x", "√2x", r"\ln 2 x", r"\sin{2}x", r"\sin \pi (x+1)",
        "NOT(x>0)*2", "!(x>0)*x", "not (x>0) & (x<1)",
    ],
    "every x at once": [
        "x/np.max(x)", "x - min(x)", "np.max(x, 0)", "x - mean(x)", "x/sd(x)", "x/x.max()", "(x - np.mean(x))/2",
    ],
    "bars pair up": ["|x-2|x|-1|", "|x-2|x|+x|", "|x", "x | 1"],
    "joins conditions": ["x*(x>0)&(x<1)", "x & 1", "x>0 and 2 or -1", "(x>0)&(x<1) + 1"],
    "run together": ["x>0 + x>1", "x>0 * x<1", "0 < (0 < x < 1) < 2"],
    "languages differ": ["log(2, x)", "atan2(x, 1)", "(x>0)&(x<1) == 0"],
    "Excel": ["=LOG(x)", "=-x^2", "=EXP(-x^2)", "=2^x^2", "=INT(x)", "=x%2"],
    "MATLAB": ["2.^x.^2", "e.^-x.^2", "@(x) square(x)", "x.^2 % 3"],
    "two definitions": [r"\operatorname{sinc}(x)", "Sinc[x]"],
    "index": ["x[0]", "x(1)", "x[:, 0]"],
    "--sigma": [
        "x + noise", "sin(x) + ε", r"x + \varepsilon", "x + np.random.normal(0, 1)", "x + rnorm(40, sd=1)",
        "x + 0.3*randn(size(x))", "x + N(0, 1)", r"x + \mathcal{N}(0, 1)",
    ],
    "coefficient has to be a number": ["ax+b", r"\beta_0 + \beta_1 x", "w1*x", "a*sin(x)"],
    "the variable is x": ["@(t) sin(t)", "x + t^2"],
    "assigns in R": ["x <- 2"],
    "model formula": ["y ~ x + I(x^2)"],
    "equation": ["x = 2", "x=>0", "sin(x) = 0"],
    "both of its values": ["x if x > 0", "IF(x>0, 1)"],
    "cannot be named": ["np.heaviside(x, base=1)"],
    "backslash": ["\frac{x}{2}", "\tan(x)"],
    "cases": [r"\begin{cases} x & x > 0 \end{cases}"],
    "dots": ["1 + x + ... + x^5"],
    "point, not a comma": ["0,5x", "sin(0,5x)", "(1,5)x"],
    "nested more than": ["(" * 150 + "x" + ")" * 150, *(sign * 399 + "x" for sign in "-!~√")],
    "more than 200 parts": ["x" * 400],
}  # fmt: skip


@pytest.mark.parametrize(("expected", "texts"), MEANINGS, ids=[texts[0] for _, texts in MEANINGS])
def test_what_was_meant(expected, texts):
    for text in texts:
        function = parse_function(text)
        assert function(x) == approx(expected * 1.0), text
        assert parse_function(function.text) == function, "files hold the text, so it has to read back"


@pytest.mark.parametrize("cause", REFUSALS)
def test_what_is_refused(cause):
    for text in REFUSALS[cause]:
        with pytest.raises(InputError, match=cause):
            pytest.fail(f"{text} was read as {parse_function(text).source}")
