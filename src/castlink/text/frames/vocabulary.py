"""The closed classes of words, and the kinds of verb that the rules tell apart."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words("a an the his their its my your our another every no several some any many few various whose")
# These stand before a noun or in place of one.
QUANTIFIERS = words("this that these those each both all one two three four five six other others either neither most")
SINGULAR_SUBJECTS = words(
    "he she it everyone everybody someone somebody something everything nobody nothing anyone anything none"
)
PLURAL_SUBJECTS = words("they we you i")
OBJECT_PRONOUNS = words("him her them us me himself herself itself themselves hers")
RELATIVES = words("who which whom")
SUBORDINATORS = words(
    "while whilst when whenever because if unless whether though although where whereupon what how why so cause"
)
# These open a clause or govern a noun.
CONNECTIVES = words("as before after until till since like once")
CONJUNCTIONS = words("and or but & nor")
PARTICLES = words(
    "up down out off away back around round over in on through along aside forward forwards backward backwards apart "
    "inside outside by past ahead behind across about together upstairs downstairs closer"
)
PREPOSITIONS = words(
    "of to at for with from into onto toward towards under beneath between among against near beside above below upon "
    "without within atop beyond during despite than underneath alongside amid amongst throughout except via"
)
ADVERBS = words(
    "then now still just also again even only already too very quite always soon here there almost instead yet ever "
    "later first twice somehow somewhat rather simply sort kind kinda sorta meanwhile however not never n't longer"
)
NOT_ADVERBS = words("family belly rally fly reply supply ally jelly lily bully assembly butterfly dolly gully apply")
NEGATIONS = words("not never n't almost nearly longer")
NOBODY = words("nobody nothing none neither")

BE = words("is are was were am be been being 're 'm")
HAVE = words("has have had 've having")
DO = words("does do did")
MODALS = words("can cannot could will would shall should may might must ca wo 'll 'd ought")

# What these govern happens.
ASPECTUAL = words("begin start continue keep resume proceed manage commence")
# What these govern does not.
CEASING = words("stop finish quit cease avoid consider")
# Neither these nor what they govern can be seen.
MENTAL = words(
    "want wish hope think believe wonder know mean need try attempt pretend intend plan expect imagine decide seem "
    "fail refuse prepare threaten suppose guess like love hate remember forget understand figure assume suspect fear "
    "tend deserve doubt mind care prefer dare"
)
# With an object, these are deeds after all: "tries the door".
DEEDS = words("try prepare threaten refuse")
STATES = words(
    "be have happen become remain stay belong contain consist include resemble exist own lack matter cost depend "
    "realize realise feel sound involve last live concern accord allow let cause contrast dawn suffer represent "
    "symbolize"
)
PERCEIVING = words("see watch hear notice find spot reveal show catch observe discover leave send glimpse feel")
ENABLING = words("see watch hear make let help feel notice")
TWO_OBJECTS = words(
    "give hand show offer pass shoot throw toss pour flash bring slip send tell serve buy get feed take"
)
# After these, "down the street" is a place and not a particle with an object.
GOING = words(
    "go come walk run step look glance stare gaze peer sit stand lie fall head hurry rush race stroll wander stride "
    "crawl climb jump leap dash sprint stagger stumble tumble march pace creep sneak flee disappear arrive emerge "
    "lean kneel crouch limp trudge scurry scramble dart speed drift float flow stream travel swim jog peek glare "
    "smile nod laugh sigh frown grin wait pause appear listen talk chat sleep die scream gasp charge storm barrel "
    "saunter stalk amble trot gallop cruise echo dive duck hop skip zoom trample scamper bolt hobble shuffle lurch "
    "hurtle plunge plummet swoop soar glide skid careen tiptoe stomp bound barge slink lumber clamber scuttle bleed "
    "drip trickle squint leer glower gape"
)
MOVING = words("move drive ride fly roll slide slip back continue start make turn spin bound burst get pass cross")
NO_OBJECT = GOING - words(
    "climb jump walk run pace charge nod stalk duck skip lean stand sit sneak hop race rush glide drip"
)
# Straight after a noun, their participles say how things lie: "the stairs leading down".
PLACING = words("lead surround encircle overlook line flank separate connect border adjoin face depict bear contain")
# These seldom go without an object, so they share the next verb's: "slams and locks it".
TRANSITIVE = words("grab slam lock unlock lift punch shove take seal fold load tear rip pat hug cock dry wash")
# What the camera or the editor does.
FILMING = words("cut pan zoom fade dissolve intercut track tilt dolly crane boom angle close establish continue star")
FILMERS = words(
    "we you i camera cam scene shot view angle pov picture credits film movie frame wider closer insert closeup "
    "close-up"
)

# Nouns in -ing, and participles that are adjectives or describe a state.
NOT_VERBS = words(
    "buildings ceiling morning evening clothing thing things something nothing anything everything railing awning "
    "wedding living dining during lightning darling sibling earring pudding stocking interesting amazing missing "
    "willing charming stunning exciting boring surprising frightening terrifying embarrassing disgusting annoying "
    "convincing appealing outstanding ongoing according including regarding cunning striking imposing reassuring "
    "encouraging unbelieving disbelieving knowing good-looking siding lining upcoming oncoming incoming overlapping "
    "debilitating longing"
)
OFTEN_NOUNS = words("building landing clearing opening parking shopping painting drawing setting meeting")
STATE_PARTICIPLES = words(
    "punctuate block "
    "dress seat surround cover fill line pack crowd park locate situate go do finish make tie build decorate light "
    "surprise shock stun amaze confuse puzzle scare frighten terrify worry annoy please delight excite tire exhaust "
    "bore interest impress embarrass disappoint relieve concern upset startle astonish horrify amuse satisfy touch "
    "move determine suppose use marry engage lose close lock leave attach connect mount stack pile litter clutter "
    "strew scatter soak drench absorb focus fix set bind chain handcuff gag hide frame silhouette bathe adorn arm "
    "load paint mark write print know call name wrap sprawl slump perch curl huddle gather cross fold bend break "
    "stick trap dominate flank border obscure overwhelm intrigue fascinate alarm disturb frustrate piss devastate "
    "mesmerize transfix bewilder baffle distract hurt injure wound see hear drink shut draw freeze spread stain tear "
    "wear equip furnish illuminate drape tape pin prop suspend clench glue rivet engross feature compose convince"
)
# The lexicon, made from newspapers, has these as nouns; in scripts they are mostly verbs.
SCRIPT_VERBS = words(
    "nod smile look turn laugh sigh frown grin shrug walk run stare glance gasp scream yell shout whisper pause exit "
    "kiss hug cry groan moan grunt growl smirk wink blink wince cough sniff sob giggle chuckle snort scoff glare "
    "gesture point wave stop start move jump kick punch push pull drop fall roll spin slip slide leap dive duck rush "
    "race dash charge attack fight struggle check search study watch wait talk answer call drink sip bite swallow "
    "lean bend stretch reach touch pat tap knock slap hit shake swing toss flip lift press shove grab snap crash "
    "smash slam break climb cross approach return pass work dance ride drive fly rise sink flash burst step back head "
    "grimace scowl pout snarl roar shriek yawn peek gaze stroll pace crawl stumble trip bow salute aim fire lunge "
    "dodge block twist jerk yank tug rub stroke scan survey notice spot react shiver shudder tremble flinch freeze "
    "rest sleep play cut tear rip dial type cheer clap chant howl hiss whistle ring buzz beep blow offer help raise "
    "exchange scatter exhale inhale glower lounge battle whip clash squint snore gulp gag cringe recoil flail thrash "
    "writhe squirm wriggle fumble grope clutch grip grasp clasp snatch hurl fling heave haul drag hoist stab slash "
    "slice chop pound hammer ram bash whack smack swat thump stomp stamp trample tackle wrestle grapple scramble "
    "sprint dart bolt scurry scamper shuffle stagger lurch sway swerve veer skid screech squeal wail whimper mumble "
    "mutter murmur stammer sniffle pant wheeze puff munch chew lick spit swig chug scribble scrawl fidget fiddle "
    "rummage leer beam ogle peer perch slump sag crouch huddle hover swoop soar plunge plummet tumble topple crumple "
    "collapse shatter erupt explode swarm surge swirl whirl twirl pivot swivel flicker flutter rattle rumble blare "
    "clatter splash spray spill drip ooze gush sweep skim glide drift float hop skip bounce vault march stride trudge "
    "limp hobble tiptoe sneak creep retreat advance chase flee follow embrace caress nudge poke prod pinch squeeze "
    "cradle clench flick flex unzip zip applaud bicker argue chat mingle gather gawk gape bark honk panic"
)
# These nouns seldom are the verbs that they could be.
SCRIPT_NOUNS = words(
    "eye hand arm leg finger shoulder knee face light book paper table chair wall window door floor box bottle car "
    "truck bag key gun picture photo stair tree people police guard officer doctor nurse soldier father mother "
    "brother side end front top bottom ground room house school street phone water air time minute second inch foot "
    "boot coat pant short suit shirt dress cap mask glass plate cup card note letter file sign screen monitor "
    "line row pile piece part thing sound voice word tear flame shadow cloud rock stone board pipe wire chain rope "
    "wheel engine machine tool weapon bullet blade sword stake cross candle flower plant bush shelf seat bed "
    "friend man mouth lip nose head back neck chest body hair skin bone muscle feature color number name page"
)
# As an object, these only say when, how far or where.
ADVERBIAL_NOUNS = words(
    "moment moments beat beats second seconds minute minutes time times while bit little lot home day night evening "
    "morning inch inches yards miles left right north south east west o.s. offscreen off-screen onscreen more well "
    "hard fast close face-down all headfirst awake alone straight"
)
# The "shut" of "slams the door shut".
RESULTS = words("open shut closed close free clean tight high low hard fast first left right wide full loose home")
# "A group of sailors" are sailors.
AMOUNTS = words(
    "one two three four five some several all both each many most few none couple pair group bunch lot lots number "
    "dozens hundreds thousands rest handful"
)
