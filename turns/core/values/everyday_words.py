"""English words that customers use in any business, and that name no option and no person."""

_WORDS = """
a an the my our your this that these those it its them one ones both all each every either two three four five
i i'd i'll i'm i've im we me you please pls thanks thank just only also too as well then now instead actually
rather really maybe yes yeah yep no ok okay sure oh um hmm sorry wait so well is are was were be it's that's
will would can could should do does did have has had want like need prefer love take get give send make use
using go choose pick put keep keeping add remove drop skip forget leave pay charge swap switch change replace
mean meant said think guess try back to for from in on of with without into by at about except not don't
which what item thing option version model variant number kind type color size same new other different
old broken damaged defective faulty wrong work look sound seem fine good great nice broke arrived came stay
first second third fourth fifth last cheapest cheaper most least more less expensive pricier priciest dearer
everything else again mind never here there if when order method original extra both bought ordered got
preferably ideally though possible available perfect exact exactly still as than preference rest unchanged
"""
EVERYDAY_WORDS = tuple(_WORDS.split())
