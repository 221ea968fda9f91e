"""English words that the analyser treats specially."""


def _words(text: str) -> list[str]:
    return text.split()


STOP_WORDS = frozenset(
    _words("""
    a about after again all also am an and any are as at be because been before being between both but by
    can could d did didn do does doesn doing don during each for from had has have having he her here hers
    herself him himself his how i if in into is isn it its itself just ll m me might more most my myself no
    nor not of on once only or other our ours ourselves re s same shall she should so some such t than that
    the their theirs them themselves then there these they this those through to too until us ve very was
    wasn we were what when where which while who whom whose why will with would you your yours yourself
    """)
)

# A stemmer cannot join these, yet a question says "did you buy" where the answer says "bought".
BASE_FORMS = {
    form: forms[0]
    for forms in (
        line.split("/")
        for line in _words("""
        become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
        child/children choose/chose/chosen come/came deal/dealt draw/drew/drawn drink/drank/drunk
        drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
        fly/flew/flown foot/feet forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given
        go/went/gone/goes grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held index/indices
        keep/kept know/knew/known lead/led learn/learnt lend/lent lose/lost make/made man/men mean/meant
        meet/met mouse/mice pay/paid rebuild/rebuilt rewrite/rewrote/rewritten ride/rode/ridden run/ran
        say/said see/saw/seen seek/sought sell/sold send/sent shoot/shot show/shown sing/sang/sung sit/sat
        sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen swim/swam take/took/taken
        teach/taught tell/told think/thought throw/threw/thrown tooth/teeth understand/understood
        wake/woke/woken wear/wore/worn win/won woman/women write/wrote/written
        """)
    )
    for form in forms[1:]
}

SMALL_TALK = """
    hi hey hello morning afternoon evening night bye goodbye later soon see talk chat welcome cheers
    thanks thank thx appreciate please sorry worry ok okay yes yeah yep yup sure right fine alright
    good great nice cool awesome amazing wonderful fantastic perfect excellent lovely glad happy wow oh ah
    haha lol congrats congratulations luck hope care hear sound look seem really totally definitely absolutely
    much lot always well like love know think mean go get let make keep take done ahead continue help need
    want today day time long thing stuff way anything something everything else back ready start work
"""
