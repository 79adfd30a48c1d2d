"""What the text rules know of each language, and a guess at a transcript's."""

from collections.abc import Iterable
from typing import NamedTuple


class Language(NamedTuple):
    """Each field is words parted by spaces."""

    # Frequent here, and rare in the other languages.
    telltales: str = ""
    fillers: str = ""
    negations: str = ""
    percent: str = ""
    conjunction: str = ""
    # The names of $, € and £, parted by commas.
    currencies: str = ",,"
    ordinal_endings: str = ""


LANGUAGES = {
    "en": Language(
        telltales="the and that you with this have it of they what",
        fillers="ah eh er mm um",
        negations="no not never none nobody nothing nowhere neither nor cannot without",
        percent="percent",
        conjunction="and",
        currencies="dollar dollars,euro euros,pound pounds",
        ordinal_endings="st nd rd th",
    ),
    "de": Language(
        telltales="und ich nicht ist der wir auch sie ein mit auf",
        fillers="ah ehm mm öh öhm",
        negations="nicht nichts nie niemals niemand nein kein keine keinen keinem keiner keines ohne weder",
        percent="prozent",
        conjunction="und",
        currencies="dollar,euro,pfund",
        ordinal_endings="te ter ten",
    ),
    "es": Language(
        telltales="el los las pero muy es hay qué sí también está",
        fillers="ah eh em mm",
        negations="no nunca jamás nada nadie ni ningún ninguno ninguna sin tampoco",
        percent="porciento",
        conjunction="y",
        currencies="dólar dólares,euro euros,libra libras",
        ordinal_endings="o a er",
    ),
    "fr": Language(
        telltales="et est pas vous nous dans pour c'est une avec qui",
        fillers="ah eh heu hum mm",
        negations="ne pas non jamais rien aucun aucune ni sans",
        percent="pourcent",
        conjunction="et",
        currencies="dollar dollars,euro euros,livre livres",
        ordinal_endings="e er re ère ème eme",
    ),
    "it": Language(
        telltales="che di sono della è anche questo perché gli più molto",
        fillers="ah eh ehm mm",
        negations="no non mai niente nulla nessuno nessuna né senza",
        percent="percento",
        conjunction="e",
        currencies="dollaro dollari,euro,sterlina sterline",
        ordinal_endings="o a",
    ),
    "nl": Language(
        telltales="het een niet ik dat van zijn ook maar voor wij",
        fillers="ah eh ehm mm",
        negations="niet niets nooit niemand nee geen nergens noch zonder",
        percent="procent",
        conjunction="en",
        currencies="dollar,euro,pond",
        ordinal_endings="e de ste",
    ),
    "pt": Language(
        telltales="não você uma com muito isso também são é então os",
        fillers="ah eh hã hum mm",
        negations="não nunca jamais nada ninguém nem nenhum nenhuma sem",
        percent="porcento",
        conjunction="e",
        currencies="dólar dólares,euro euros,libra libras",
        ordinal_endings="o a",
    ),
}
# These are a word in no language that we know of.
_FILLERS_ANYWHERE = "erm euh hm hmm mmm uh uhm äh ähm"
_UNKNOWN = Language()
_NEGATIONS = {code: frozenset(language.negations.split()) for code, language in LANGUAGES.items()}
_TELLTALES = {code: frozenset(language.telltales.split()) for code, language in LANGUAGES.items()}


def known(code: str | None) -> Language:
    """English, if no language is known."""
    return LANGUAGES.get(code or "en", _UNKNOWN)


def guess_language(words: Iterable[str]) -> str | None:
    """The language with over twice as many telltales as any other."""
    present = set(words)
    (second, _), (most, code) = sorted((len(present & each), code) for code, each in _TELLTALES.items())[-2:]
    return code if most > 2 * second else None


def fillers(code: str | None) -> frozenset[str]:
    return frozenset(f"{known(code).fillers} {_FILLERS_ANYWHERE}{'' if code else ' ehm'}".split())


def is_negation(word: str, code: str | None) -> bool:
    return "n't" in word or word in _NEGATIONS.get(code or "en", ())
