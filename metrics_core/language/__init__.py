"""Sentences that can be said again later, in a field's own words or in another language."""

from metrics_core.language.catalog import LANGUAGES
from metrics_core.language.messages import Message, capital, joined, listed, msg, nmsg, styled
from metrics_core.language.vocabularies import WORDINGS, Vocabulary, vocabulary
from metrics_core.language.voice import Voice

__all__ = [
    "LANGUAGES",
    "WORDINGS",
    "Message",
    "Vocabulary",
    "Voice",
    "capital",
    "joined",
    "listed",
    "msg",
    "nmsg",
    "styled",
    "vocabulary",
]
