"""Whether the words around a pronoun point back to the one who acts, or out to somebody else."""

from castlink.mentions import Reach
from castlink.text.mentions.phrases import Phrase
from castlink.text.parsing import children

# One follows another's gaze and kicks another's shin, but one shakes one's own head.
_OUTWARD_VERBS = """
    grab seize snatch follow meet kick punch slap hit strike break snap twist kiss stroke caress pat squeeze catch
    study watch ignore notice see search read examine inspect ruffle slash slit sever block dodge interrupt accept
    return match mirror mimic ape sense hear release help knock smack stab shoot shove yank wrench crush cradle
    hug touch take steal avoid await register recognize admire consider scan shatter smash slam pin tug spot
"""
_INWARD_VERBS = """
    shake nod close shut open raise lower roll clear fold cross rub wipe scratch shrug lift turn check finish make lose
    regain draw hang bow narrow purse lick bite sip cock tilt crane grit clench furrow adjust wave stretch extend
    aim point wrap put run drop keep use bring swing slip dig rest lean gather collect remove hide bury do try sling
"""
_FACES = {"eyes", "face", "ear", "ears", "back"}  # One cannot look at or speak into one's own.
# "She pulls the door shut behind her" needs no "herself".
_PLACES = {"behind", "beside", "before", "around", "with", "above", "beneath", "below", "under", "of", "near", "about"}


def _stems(verb: str) -> set[str]:
    doubled = verb + verb[-1]
    return {verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{verb.rstrip('e')}ing", f"{doubled}ing"}


_REACHES: dict[str, Reach] = {
    **{form: "outward" for verb in _OUTWARD_VERBS.split() for form in _stems(verb)},
    **{form: "inward" for verb in _INWARD_VERBS.split() for form in _stems(verb)},
}


def reach_of(phrase: Phrase) -> Reach | None:
    sentence, word = phrase.sentence, phrase.sentence[phrase.head]
    if phrase.form == "objective":
        is_next_to = [before.form for before in sentence[max(0, phrase.head - 2) : phrase.head]] == ["next", "to"]
        if phrase.preposition in _PLACES and phrase.head < 3 and (phrase.agent or 0) > phrase.head:
            return "outward"  # "Behind him, Ben appears"
        if phrase.preposition in _PLACES or is_next_to:
            return "inward"
        return None if phrase.preposition else "outward"
    if phrase.form == "possessive":
        owned = sentence[word.head]
        if any(after.form == "own" for after in sentence[phrase.head + 1 : phrase.head + 2]):
            return "inward"
        if owned.relation == "dobj":
            return _REACHES.get(sentence[owned.head].form)
        if owned.relation == "pobj":
            preposition = sentence[owned.head]
            handled = any(
                sentence[child].tag in ("NNP", "PRP") for child in children(sentence, preposition.head, "dobj")
            )
            if handled and (preposition.form == "by" or owned.form in ("feet", "knees")):
                return "outward"  # "helps Ben to his feet"
            if owned.form in _FACES and (
                preposition.form in ("into", "at") or (preposition.form, owned.form) == ("in", "face")
            ):
                return "outward"  # "looks into his eyes"
            if preposition.form in ("with", "from"):
                return "inward"
    return None
