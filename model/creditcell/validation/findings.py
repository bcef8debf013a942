"""Traffic lights, each with a plain sentence."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from creditcell.validation.words import Words
from creditcell.wording import counted, listed

AMBER_P = 0.01
RED_P = 0.001


class Light(IntEnum):
    """Worse is greater. Grey means that the data allow no judgement."""

    GREY = 0
    GREEN = 1
    AMBER = 2
    RED = 3

    @property
    def word(self) -> str:
        return self.name.capitalize()


@dataclass(frozen=True)
class Finding:
    check: str
    light: Light
    sentence: str
    essential: bool = False
    """Whether the whole report stays grey as long as this check does."""

    def in_words(self, words: Words) -> "Finding":
        return replace(self, check=words(self.check), sentence=words(self.sentence))


def light_of(p: float, size: float, amber: float, red: float) -> Light:
    """A gap counts only if it is both too large for chance and large enough to matter.

    Chance alone would fail every model on a large book, and size alone on a small one.
    """
    if p < RED_P and size >= red:
        return Light.RED
    return Light.AMBER if p < AMBER_P and size >= amber else Light.GREEN


def chance(p: float) -> str:
    return "p<0.001" if p < 0.001 else f"p={p:.3f}"


def worst(findings: Iterable[Finding]) -> Light:
    return max((finding.light for finding in findings), default=Light.GREY)


class Assessment:
    """What every report opens on. Fairness is a matter for review, so it has lights of its own."""

    @property
    def findings(self) -> Sequence[Finding]:
        raise NotImplementedError

    @property
    def fairness_findings(self) -> Sequence[Finding]:
        raise NotImplementedError

    @property
    def light(self) -> Light:
        """The worst light, but never green for mere want of evidence."""
        light = worst(self.findings)
        unproven = any(one.essential and one.light == Light.GREY for one in self.findings)
        return Light.GREY if unproven and light == Light.GREEN else light

    @property
    def lights(self) -> dict[str, Light]:
        return {one.check: one.light for one in (*self.findings, *self.fairness_findings)}

    @property
    def verdict(self) -> str:
        def named(light: Light) -> list[str]:
            return [one.check for one in self.findings if one.light == light]

        outcomes = (
            (Light.RED, "Failed"),
            (Light.AMBER, "To be looked into"),
            (Light.GREY, "Not judged"),
        )
        passed, checks = len(named(Light.GREEN)), len(self.findings)
        parts = [
            f"All {counted(checks, 'check')} passed."
            if passed == checks
            else f"{passed} of {counted(checks, 'check')} passed."
        ]
        parts += [f"{words}: {listed(named(light))}." for light, words in outcomes if named(light)]
        if worst(self.fairness_findings) > Light.GREEN:
            parts.append("Fairness needs a review.")
        return " ".join(parts)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.light.word}. {self.verdict}>"

    def summary(self) -> str:
        lines = [textwrap.fill(f"{self.light.name}: {self.verdict}", 100), ""]
        width = max(map(len, self.lights))
        for one in (*self.findings, *self.fairness_findings):
            start = f"{one.light.word:<7}{one.check:<{width}}  "
            lines.append(textwrap.TextWrapper(100, start, " " * len(start)).fill(one.sentence))
        return "\n".join(lines)
