"""The person at the keyboard."""

from pyopenvba.interpreter._values import VBAInt

_OK, _YES, _NO, _YES_OR_NO = 1, 6, 7, 4
_LONGEST_PROMPT = 1024


class User:
    def __init__(self, answers):
        self.answers, self.seen = list(answers), []

    def _answer(self, prompt, otherwise):
        self._read(prompt)
        return self.answers.pop(0) if self.answers else otherwise

    def _read(self, prompt):
        assert len(prompt) <= _LONGEST_PROMPT, "VBA would cut this text short."
        self.seen.append(prompt)

    def input_box(self, prompt, title, suggestion):
        answer = self._answer(prompt, "")
        return suggestion if answer is ... else str(answer)

    def message_box(self, prompt, style, title):
        if style % 16 == _YES_OR_NO:
            return VBAInt(_YES if self._answer(prompt, False) is True else _NO)
        self._read(prompt)
        return VBAInt(_OK)
