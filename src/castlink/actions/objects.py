"""Which of the detector's kinds a script's noun means."""

from castlink.actions.action import Action
from castlink.actions.terms import words_of
from castlink.text.frames.inflection import noun_forms

# COCO's names of kinds, each with a script's other words for it.
_NAMES = """bicycle: bike; car: cab taxi limo limousine sedan vehicle jeep; motorcycle: motorbike bike scooter;
    airplane: plane jet aeroplane; bus:; train:; truck: van lorry pickup vehicle; boat: ship yacht canoe; bench:;
    bird:; cat: kitten; dog: puppy; horse: pony; sheep:; cow:; elephant:; bear:; zebra:; giraffe:;
    backpack: bag rucksack knapsack; umbrella:; handbag: bag purse; tie: necktie; suitcase: case briefcase luggage bag;
    frisbee:; skis:; snowboard:; sports ball: ball football basketball baseball; kite:; baseball bat: bat;
    skateboard:; surfboard:; tennis racket: racket racquet; bottle: beer flask jar; wine glass: glass wine goblet;
    cup: mug glass coffee tea teacup drink; fork:; knife: dagger blade; spoon:; bowl: dish; banana:; apple:;
    sandwich: burger; orange:; broccoli:; carrot:; pizza:; donut: doughnut; cake:; chair: seat stool armchair;
    couch: sofa; potted plant: plant; bed:; dining table: table desk; toilet:; tv: television monitor screen;
    laptop: computer; remote:; keyboard:; cell phone: phone telephone cellphone mobile receiver; microwave:;
    oven: stove; toaster:; sink:; refrigerator: fridge; book: diary notebook journal; clock:; vase:; scissors:;
    teddy bear: teddy; toothbrush:"""
_NOUNS = {
    kind.strip(): {kind.strip(), *nouns.split()} for kind, _, nouns in (one.partition(":") for one in _NAMES.split(";"))
}


def kinds_in(action: Action) -> set[str]:
    """The kinds that its object could be; failing that its subject, or else a noun of its clause."""
    for text in (action.object, None if action.by_person else action.subject, action.detail):
        forms = {form for word in words_of(text or "") for form in noun_forms(word)}
        if kinds := {kind for kind, nouns in _NOUNS.items() if nouns & forms}:
            return kinds
    return set()
