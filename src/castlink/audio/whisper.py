"""Running Whisper (Radford et al., 2022) on CTranslate2: windows of sound in, timed words out."""

import os
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from castlink.audio.decode import SAMPLE_RATE, Samples
from castlink.audio.sentences import Word
from castlink.audio.spectrum import mel_power
from castlink.errors import CastlinkError
from castlink.hardware import cores

WINDOW_SECONDS = 30
FRAME_SIZE, FRAME_HOP, N_BANDS = 400, 160, 80
STEPS_A_SECOND = 50  # of the encoder's output
MOST_THREADS = 8
SURE_LANGUAGE = 60  # seconds heard in it, since an opening song or scene may be foreign
UNCLEAR_LANGUAGE = 0.6  # the probability of a window's likeliest language
NO_SPEECH, DOUBTFUL = 0.6, -0.6  # Whisper's probability of no speech, and the mean log probability of its tokens
LOOPING = 2.4  # Text that compresses this well repeats itself (section 4.5 of the paper).
LONGEST_REPEAT = 3  # tokens, in a second try at such text
UNSPACED = frozenset({"zh", "ja", "th", "lo", "my", "km", "bo"})


class Whisper:
    """A listener to one recording. Until it is sure of the language, it judges it anew from all that it has heard."""

    def __init__(self, folder: Path, language: str | None = None) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        if language and not (len(language) <= 3 and self._tokenizer.token_to_id(f"<|{language}|>")):
            raise CastlinkError(f'Whisper knows no language "{language}"; give a code such as "en" or "fr"')
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=_threads())
        self._wrap = ctranslate2.StorageView.from_array
        self.language = language or "en"
        self._sure = bool(language)
        self._votes: Counter[str] = Counter()

    def listen(self, sounds: Sequence[Samples]) -> list[list[Word]]:
        """The words in each sound of at most `WINDOW_SECONDS`, timed from its start."""
        encoded = self._model.encode(self._wrap(np.stack([_features(sound) for sound in sounds])))
        guesses = self._model.detect_language(encoded)  # for each sound, the likeliest first
        if not self._sure:
            self._judge_language(guesses, sounds)
        task = [self._id(name) for name in ("startoftranscript", self.language, "transcribe")]
        texts = self._generate(encoded, task, [guess[0][1] for guess in guesses])
        if not any(texts):
            return [[] for _ in sounds]
        frames = [len(sound) // FRAME_HOP for sound in sounds]
        paths = self._model.align(encoded, task, [text or [self._id("endoftext")] for text in texts], frames)
        return [list(self._words(text, path.alignments)) for text, path in zip(texts, paths, strict=True)]

    def _id(self, name: str) -> int:
        return self._tokenizer.encode(f"<|{name}|>", add_special_tokens=False).ids[0]

    def _judge_language(self, guesses: Sequence[Sequence[tuple[str, float]]], sounds: Sequence[Samples]) -> None:
        for guess, sound in zip(guesses, sounds, strict=True):
            self._votes.update({token.strip("<|>"): len(sound) * probability**2 for token, probability in guess})
        self.language = self._votes.most_common(1)[0][0]
        self._sure = self._votes[self.language] >= SURE_LANGUAGE * SAMPLE_RATE

    def _generate(self, encoded: Any, task: list[int], clarities: Sequence[float]) -> list[list[int]]:
        """The tokens of each sound. Of music, Whisper makes doubtful or looping text in no clear language."""
        prompts = [[*task, self._id("notimestamps")]] * len(clarities)
        generate = partial(self._model.generate, encoded, prompts, beam_size=1)
        texts = []
        for result, clarity in zip(generate(return_scores=True, return_no_speech_prob=True), clarities, strict=True):
            is_doubtful = result.scores[0] < DOUBTFUL or self._loops(result.sequences_ids[0])
            is_unlike_speech = result.no_speech_prob > NO_SPEECH or clarity < UNCLEAR_LANGUAGE
            texts.append([] if is_doubtful and is_unlike_speech else result.sequences_ids[0])
        if not any(map(self._loops, texts)):
            return texts
        retried = generate(no_repeat_ngram_size=LONGEST_REPEAT + 1)
        return [new.sequences_ids[0] if self._loops(old) else old for old, new in zip(texts, retried, strict=True)]

    def _loops(self, tokens: list[int]) -> bool:
        text = self._tokenizer.decode(tokens).encode()
        return len(text) > LOOPING * len(zlib.compress(text))

    def _words(self, tokens: list[int], path: list[tuple[int, int]]) -> Iterator[Word]:
        """`path` warps tokens onto the encoder's steps. Punctuation takes up the pauses, so it adds no time."""
        if not tokens or not path:
            return
        rows, steps = np.array(path).T
        times = steps[np.searchsorted(rows, np.arange(len(tokens) + 1)).clip(max=len(steps) - 1)] / STEPS_A_SECOND
        word, first = None, 0
        for last in range(1, len(tokens) + 1):
            text = self._tokenizer.decode(tokens[first:last])
            if text.endswith("\N{REPLACEMENT CHARACTER}"):  # A character may take several tokens.
                continue
            is_spoken = any(map(str.isalnum, text))
            if word and not text.startswith(" ") and not (is_spoken and self.language in UNSPACED):
                word = Word(word.start, times[last] if is_spoken else word.end, word.text + text)
            else:
                if word:
                    yield word
                word = Word(times[first], times[last], text)
            first = last
        if word:
            yield word


def _features(sound: Samples) -> Samples:
    """Whisper's input: log mel power over 80 decibels, with centred frames, (N_BANDS, frames)."""
    margin = FRAME_SIZE // 2
    padded = np.pad(sound, (margin, WINDOW_SECONDS * SAMPLE_RATE - len(sound) + margin))
    level = np.log10(mel_power(padded, FRAME_SIZE, FRAME_HOP, N_BANDS)[:-1].clip(min=1e-10))
    return np.ascontiguousarray((level.clip(min=level.max() - 8).T + 4) / 4)


def _threads() -> int:
    """CTranslate2's own choice is four, and on fewer cores they only get in each other's way."""
    return 0 if "OMP_NUM_THREADS" in os.environ else min(cores(), MOST_THREADS)
