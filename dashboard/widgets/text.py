"""Words on the page. Anything that may hold a user's text goes through here, and stays text."""

import html
import re

import streamlit as st

from dashboard.runtime.shown import shown


def literal(words: str) -> str:
    """A Markdown code span, for the places that take nothing but Markdown."""
    fence = "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)
    return f"{fence} {' '.join(words.split())} {fence}"


def error(message: str) -> None:
    shown().errors.append(message)
    st.error(literal(message))


def notice(message: str) -> None:
    st.info(literal(message))


def aside(words: str) -> None:
    """Small print."""
    st.html(f'<div class="aside">{html.escape(words)}</div>')


def explain(formula: str, sentence: str) -> None:
    """What stands under a picture: the formula in use (LaTeX of our own) and what to notice."""
    shown().formula, shown().sentence = formula, sentence
    with st.container(
        key="explanation", horizontal=True, wrap=False, vertical_alignment="center", gap="medium"
    ):
        st.latex(formula, width="content")
        st.text(sentence, width="stretch")


def number(value: float, digits: int = 4) -> str:
    written = f"{float(f'{value:.{digits}g}'):.{max(digits, 6)}g}"  # 250, and not 2.5e2
    return written.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def latex_number(value: float, digits: int = 4) -> str:
    mantissa, _, power = f"{value:.{digits}g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(power)}}}" if power else mantissa
