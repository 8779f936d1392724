"""The words of a speaker label that are not proper names."""

from castlink.cast import Gender


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Two spellings of one title, so that "DOCTOR OKAFOR" is "DR. OKAFOR".
FULL_TITLES = {
    "mr": "mister",
    "dr": "doctor",
    "doc": "doctor",
    "prof": "professor",
    "capt": "captain",
    "cpt": "captain",
    "lt": "lieutenant",
    "lieut": "lieutenant",
    "sgt": "sergeant",
    "cpl": "corporal",
    "pvt": "private",
    "col": "colonel",
    "gen": "general",
    "maj": "major",
    "cmdr": "commander",
    "adm": "admiral",
    "det": "detective",
    "insp": "inspector",
    "rev": "reverend",
    "fr": "father",
    "sen": "senator",
    "gov": "governor",
    "mme": "madame",
    "mlle": "mademoiselle",
    "sra": "senora",
    "srta": "senorita",
}
DOTTED_TITLES = (frozenset(FULL_TITLES) - {"doc"}) | {"mrs", "ms", "jr", "sr", "st"}

FEMALE_TITLES = _words(
    """mrs ms miss madam madame mademoiselle lady dame queen princess duchess countess baroness empress aunt auntie
    sister mother grandma granny mistress frau fraulein senora senorita signora signorina pani dona"""
)
MALE_TITLES = _words(
    """mister sir lord king prince duke count baron emperor uncle brother father grandpa master monsieur herr senor
    signor signore"""
)
TITLES = (
    FEMALE_TITLES
    | MALE_TITLES
    | (frozenset(FULL_TITLES.values()))
    | _words(
        """officer agent special sheriff deputy marshal constable chief ensign counselor nurse judge president mayor
        minister ambassador coach principal pastor rabbi bishop cardinal canon"""
    )
)

_FEMALE_NOUNS = _words(
    """woman girl gal female wife mom mommy mum mummy mama daughter niece grandmother stepmother girlfriend bride widow
    waitress actress hostess stewardess maid barmaid nun witch goddess landlady policewoman saleswoman businesswoman
    chairwoman anchorwoman spokeswoman schoolgirl salesgirl showgirl cowgirl housewife ballerina matron priestess
    heiress bridesmaid governess headmistress heroine fiancee"""
)
_MALE_NOUNS = _words(
    """man boy guy lad dude male gentleman husband dad daddy papa son nephew grandfather stepfather boyfriend groom
    widower waiter butler monk priest landlord policeman patrolman salesman businessman chairman anchorman spokesman
    schoolboy cowboy busboy bellboy doorman fireman foreman watchman henchman mailman postman milkman workman barman
    fisherman cameraman repairman handyman councilman congressman crewman footman nobleman madman gunman newsman
    deliveryman headmaster manservant fiance"""
)
GENDERED: dict[str, Gender] = {
    **dict.fromkeys(FEMALE_TITLES | _FEMALE_NOUNS, "female"),
    **dict.fromkeys(MALE_TITLES | _MALE_NOUNS, "male"),
}

ROLES = (
    frozenset(GENDERED)
    | TITLES
    | _words(
        """actor agent aide anchor announcer assistant attendant attorney baby bartender boss cabbie cashier child clerk
        computer cook cop customer dealer director dispatcher driver employee engineer extra fan farmer friend guard
        guest guide host instructor intern interviewer janitor journalist kid lawyer leader manager mechanic medic
        member messenger narrator neighbor neighbour operator owner paramedic passenger patient person photographer
        pilot player prisoner prosecutor radio receptionist reporter sailor scientist secretary servant singer soldier
        stranger student teacher tech technician teen teenager thug tourist trooper vampire vendor villager voice
        witness worker"""
    )
)

# With one of these, a name belongs to another face: YOUNG ANA is played by a child, and ANA JR. is her daughter.
QUALIFIERS = _words(
    """young younger old older elderly little small big tall teenage teen adult baby child kid junior senior jr sr
    first second third fourth fifth other another new fake real future past ii iii s"""
)

GROUPS = _words(
    """all both everyone everybody crowd group audience chorus others together gang class congregation mob people men
    women children voices various ensemble unison tous toutes todos todas ambos ambas coro choeur
    alle beide chor tutti wszyscy hepsi все оба обе хором хор الجميع כולם सब सभी
    众人 眾人 大家 合 齐声 全員 一同 二人 みんな 모두 일동 다같이"""
)
NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
ORDINALS = {"first": "1", "second": "2", "third": "3", "1st": "1", "2nd": "2", "3rd": "3"}
ACRONYMS = _words("fbi cia nsa dea nasa swat emt er pa us uk ceo da ai ii iii iv nypd lapd")
PARTICLES = _words("a an the of on in at with from and to for de van von der du")
