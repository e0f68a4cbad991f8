"""English patterns. They match folded text with contractions expanded."""

from turns.core.validation.grammar.cues import OPAQUE, Grammar, either, words
from turns.core.validation.grammar.spelling import respell

# Participles that report a change in the world, whoever the subject is.
_CHANGED = (
    "(?:re)?(?:booked|scheduled|issued|activated|submitted|sent|ordered|opened|started|set|placed|instated)"
    "|reserved|cancell?ed|refunded|reimbursed|credited|processed|completed|confirmed|approved|authori[sz]ed"
    "|updated|changed|amended|modified|corrected|switched|moved|added|removed|deleted|erased|created|filed"
    "|logged|raised|lodged|registered|enrolled|recorded|saved|stored|forwarded|escalated|transferred|wired"
    "|paid|charged|purchased|bought|shipped|dispatched|delivered|posted|mailed|emailed|exchanged|replaced"
    "|returned|applied|waived|renewed|extended|upgraded|downgraded|suspended|paused|stopped|blocked|frozen"
    "|unlocked|locked|deactivated|unsubscribed|arranged|sorted|resolved|fixed|handled|made|done|secured"
    "|initiated|reversed|voided|finali[sz]ed|granted|accepted|notified|assigned|closed|shared|requested"
    "|rented|hired|called|played|taken care of"
)
_TRANSACTION = (
    "(?:booking|reservation|appointment|ticket|transfer|payment|purchase|transaction|request|visit|order"
    "|refund"
    "|cancellation|exchange|return|change|update|renewal|claim|application|ride|alarm|table|room|seat|rental"
    r"|(?:your|the) (?:\w+ )?(?:tickets|seats|rooms|reservations))"
)
_SETTLED = (
    "(?:complete|completed|done|confirm(?:ed)?|booked|reserved|made|finished|finali[sz]ed|secured"
    "|purchased|bought"
    "|cancell?ed|approved|processed|submitted|succeeded|a success)(?= *$"
    "| (?:for|and|at|on|with|now|the|your)| \\w+ (?:is|will))"
)
# An operation given as the effect of something: "it has caused a refund".
_CAUSED = (
    r"(?:caused|triggered|prompted|produced|resulted in|led to|brought about|set off) (?:you )?"
    r"(?:(?:an?|the|your) )?(?:(?!(?:by|with|to|for|in|on|of|about|over|during|after|and|no)\b)\S+ ){0,3}"
    r"(?:refund|reimbursement|credit(?! card)|cancell?ation|exchange|replacement|return|upgrade|downgrade"
    r"|(?:re)?booking|reservation|charge|payment|payout|transfer|renewal|reversal|discount|voucher|update"
    r"|change(?! \w+ (?:\w+ ){0,2}plans?))s?(?! (?:error|failure|problem|issue|delay)s?)"
)
_ADVERBS = r"(?:(?:now|just|already|also|all|both|successfully|fully|duly|officially|finally|since) )*"
# Past-tense verbs, such as those of looking and trying, that report no change.
_HARMLESS = (
    r"(?!(?:checked|looked|searched|located|tried|attempted|noted|noticed|need|needed|wanted|missed|reviewed"
    r"|verified|identified|matched|misunderstood|encountered|reached|enjoyed|helped|listed|asked|mentioned"
    r"|hoped|managed|failed|dropped \w+ request|skipped|pulled up|received|limited|realized|realised"
    r"|assumed|proceed|answered|collected|selected|discovered|spotted|gathered|suggested|recommended"
    r"|picked out|narrowed|turned up|pulled \d+|exhausted|uncovered|retrieved|experienced|faced"
    r"|struggled|misheard)\b)"
)
_PAST = (
    rf"{_HARMLESS}(?:\w{{2,}}ed|sent|made(?! a note| sure| a mistake| an error)|put|paid|bought|set|frozen?"
    r"|done|gone ahead|went ahead)"
)
_DOING = (
    "cancell?ing|refunding|processing|submitting|sending|booking|reserving|issuing|updating|changing|adding"
    "|transferring|forwarding|passing|arranging|placing|scheduling|removing|deleting|playing|starting|filing"
    "|escalating|applying|crediting|shipping|putting|setting|registering|renewing|connecting|handing|closing"
)
_STAFF = (
    r"(?:colleagues?|person|people|human|someone|somebody|team|staff|agent|supervisor|manager|specialist"
    r"|advis[eo]r|reviewers?|approvers?|operator|representative|they|he|she)"
)
_AUXILIARY = "do|does|did|is|are|was|were|would|will|can|could|shall|should|may|have|has|am"

ENGLISH = Grammar(
    plain=respell,
    negation=words(
        "not|never|nothing|none|neither|nor|nobody|no one|unable|unsuccessful(?:ly)?|impossible|unavailable",
        "fail(?:ed|s|ure|ing)?|yet to|unknown|unclear|unsure|uncertain|unconfirmed|unchanged|ineligible",
        r"(?:^|(?<=and )|(?<=but )|(?<=so )|(?<=that )|(?<=afraid )|(?<=sorry )|(?<=unfortunately ))no",
        r"(?:have|has|had|is|are|was|were|got|found|see|shows?|lists?|made|can|far|there) no|no longer",
        "too (?:late|early|soon)|far from|without (?:any )?(?:success|luck)|fell through|went wrong",
    ),
    condition=words(
        "if|once|when|whenever|after|before|until|unless|whether|as soon as|in case|provided that"
        "|in order to",
        r"(?:might|may|could|would) have|maybe|perhaps|possibly|it is possible|was (?:about|going) to",
    ),
    attribution=words(
        r"you (?:have |had |just |also |already )*(?:explained|said|say|mentioned|told|wrote|gave|given"
        r"|describe[d]?|reported)",
        r"you (?:are saying|(?:have )?asked|want(?:ed)?|would (?:like|prefer|rather)|wish|prefer|requested)",
        r"you need (?=(?:an?|\d+|one|two|three|four) )\w+",
        r"^(?:saying|to say|claiming)|i wish|i would (?:love|like) to|sounds like|according to your?"
        r"|as you put it|you are (?:asking|hoping|looking)",
        r"(?:sorry to hear|(?<=sorry )(?:that )?you were (?:charged|billed|sent) (?:twice|the wrong)"
        r"|you were told|(?:from|by) what you|if i (?:understand|follow)|i hear you"
        r"|i understand(?: that)? you)",
    ),
    introduces_account=either(
        r"according to (?:you|your \w+)"
        r"|(?:from|going by|based on) (?:what you (?:have )?\w+(?: me)?|your \w+)",
        r"you (?:said|say|mentioned|wrote|told me)|if i (?:understand|follow)(?: you)?(?: \w+)?",
    ),
    idiom=words(
        r"no (?:problem|worries|trouble|pressure|rush|need to worry)(?: at all)?|not (?:a problem|to worry)",
        r"(?:do not|never) (?:worry|fear|panic)|not only|no (?:extra )?(?:charge|cost)|never mind",
        r"once (?:again|more)|at once|after all|why not|(?:as|like|just as) you \w+|as requested",
        r"^no (?=(?:your|the|it|they|i|there|you) )|with no \w+|not forget(?: that)?",
        r"^(?:the|your) (?:\S+ ){1,4}you (?:did not |do not |no longer |have |had )?\w+",
        r"^what you (?:have )?(?:asked for|wanted|requested)(?= (?:is|has|was) )",
        r"^(?:just )?to let you know|you will be (?:glad|pleased|happy) to (?:know|hear)",
        r"i (?:just )?(?:wanted|would like) to (?:let you know|inform you|tell you)",
    ),
    question=either(
        r"^(?:(?:and|so|or|but|also|now|then|ok|okay|sure|please) )*(?:"
        r"(?:(?:for|in|on|at|to|from|by|with|under|about|around) )?(?:what|which|whom?|whose|where|why|how)\b"
        rf"|when (?:{_AUXILIARY})\b|anything (?:else|more)"
        rf"|(?!have a|do not|will do)(?:{_AUXILIARY}) (?:i|you|we|there|it|that|this|they|these|those"
        r"|any\w*)\b)"
    ),
    run_on=words(
        r"(?:can|may|shall|should) i|(?:is|will) there|(?:would|do|did|will|can|could) you|anything else",
        r"(?:what|how) (?:else|can|may|next|about)|(?:is|will) that|anything (?:more|further)|are there",
        r"(?:(?<=ed )|(?<=set )|(?<=done )|(?<=made ))(?:want|need|any|what)",
    ),
    request=either(
        r"^(?:(?:and|so|or|but|then|now|first|please|kindly|just|\w+ly) )*"
        r"(?:tell|give|send|share|provide|enter|type|reply|confirm|choose|pick|specify|leave|drop|pop"
        r"|describe|(?<=please )(?:name|list)"
        r"|let (?:me|us) (?:know|have)|say|answer)\b(?! (?:it|that) (?:with|to))",
        r"\b(?:i|we) (?:will |would |just |still |also |do |only |first )*(?:need|require) (?:your|you to"
        r"|to know)",
    ),
    invitation=words(
        r"(?:anything|something|what|how) else|anything (?:more|further)|any other questions?",
        r"(?:further|other|more) (?:help|assistance)|feel free",
        r"(?:will|would|is) that (?:be )?all(?! right| correct| ok)",
        r"(?:how|what) (?:can|may) (?:i|we) (?:help|do|assist)|(?:happy|glad|here|ready) to (?:help|assist)",
        r"what (?:would you like|do you need|brings you)(?: to do| help with)?(?: today| next)?$",
    ),
    offer=words(
        r"(?:i|we) (?:can|could|am able to|are able to)(?! (?:confirm|see|assure|promise|guarantee|tell you))"
    ),
    farewell=words(
        r"(?:good ?)?bye|you are (?:\w+ )?welcome|my pleasure|(?:glad|happy) (?:i could|to) help",
        r"thanks?(?: you)? for (?:calling|using|contacting)|thank you(?=[,.!]? (?:and )?enjoy)",
    ),
    good_wish=either(
        r"^(?:thank you and |please |i hope you )?enjoy (?:the|your) (?:stay|trip|visit|meal"
        r"|time)(?: in \w+)?$"
    ),
    asks_for_yes=either(
        r"\b(?:confirm|yes|correct|right|go ahead|proceed|ok|okay|agree|shall i|should i|sound good)\b",
        rf"^(?:(?:so|and) )?(?:{_AUXILIARY})\b",
    ),
    reads_back=words(
        r"(?<!i )(?<!i can )(?<!hereby )(?<!happy to )(?<!pleased to )confirm|confirming|verify"
        r"|double.check|make sure|(?:please|kindly) (?:acknowledge|ensure|approve|validate|review|check)",
        r"^to (?:review|recap|clarify|be (?:clear|sure))|let (?:me|us) (?:review|recap|repeat|be sure)",
        r"(?:need|give|for)(?: me)?(?: your)? confirmation|(?:sounds?|looks?) (?:good|right) ?\?",
        r"(?:correct|right|okay|ok) ?\?|(?:review|check) (?:the|these|this|that)|go ahead\?"
        r"|your (?:final )?confirmation to",
    ),
    plan_read_back=either(
        r"^(?!.*\b(?:now|already|currently|as we speak|meanwhile)\b)(?:"
        r".*(?:(?:^|, |please |you )(?:confirm|verify)(?: the (?:following|details)(?: details)?| that)?,?"
        r" (?:i am|we are) )|.*, (?:is (?:that|this) )?(?:right|correct)$)"
    ),
    doing=words(rf"(?:i am|we are) (?:{_DOING})"),
    on_your_yes=words(
        r"(?:if|once|when|after|as soon as) you (?:would )?(?:confirm|agree|say|reply|like|want|wish|prefer)",
        r"if (?:so|that is (?:right|correct|ok|okay))|with your (?:ok|permission|go-ahead|confirmation)",
        r"(?:reply|say) \W?yes|say the word",
    ),
    done=words(
        rf"(?:i|we) {_ADVERBS}(?:have |had )?{_ADVERBS}{_PAST}",
        rf"(?<!s that )(?<!s which )(?:has|have) {_ADVERBS}been {_ADVERBS}(?:{_CHANGED})",
        rf"(?<!s that )(?<!s which )(?:was|were|got) {_ADVERBS}(?!made in \d{{4}}|recorded (?:by|in \d))"
        rf"(?:{_CHANGED}|(?<!search was )successful|a success)",
        rf"(?:is|are) {_ADVERBS}(?:being|getting) (?:{_CHANGED}|\w+ed)",
        rf"^(?:your (?:\S+ ){{1,3}}|it |that |you |everything )(?:is|are) {_ADVERBS}(?:{_CHANGED}|complete)$",
        rf"(?:i am|we are) {_ADVERBS}(?:{_DOING})",
        _CAUSED,
        r"(?:i|we) (?:was able|were able|have been able|managed|have managed) to (?!find|locate|see|look"
        r"|check|pull|help|assist|get \w+ (?:results|options|matches))\w+",
        r"(?:went|gone|going) through|on (?:its|their|the) way|under ?way|all (?:set|done|sorted)|good to go",
        r"(?<!choice )(?<!decision )(?<!call )(?:is|are) (?:now |all )?yours|got yourself"
        r"|(?:had|was) no (?:problem|trouble) \w+ing",
        r"(?<!may )(?<!might )(?<!would )enjoy (?:the|your) (?:new \w+|song|music|track|album|tunes?"
        r"|movie|film|refund|upgrade|discount)",
        r"^(?:please |i hope you )?enjoy (?:the|your) (?:ride|show|concert|game|event|flight|meal|stay)",
        r"you (?:now have|have got|got) (?:an?|your|the) (?:reservation|appointment|booking)(?! \w+ing)",
        r"^(?:now )?(?:starting|started|launching) (?:the |your )?(?:movie|film|song|music|video|playback)",
        rf"(?<!a )(?<!an )(?<!each )(?<!every ){_TRANSACTION} (?:(?:is|are|was|has|have"
        rf"|been) )*{_ADVERBS}{_SETTLED}",
        r"(?:cab|taxi|ride|driver|car|vehicle) (?:\S+ ){0,2}(?:be t?here|coming|en route"
        r"|arriv\w+ (?:shortly|soon|in \w+ min\w*))",
        r"(?:your|the) (?:cab|taxi|ride|driver) (?:will|should|is) (?:\w+ )?(?:arriv\w+|pick\w*|reach\w*"
        r"|come)",
        r"arriv(?:ing|es) in (?:about |around )?\w+ min\w*|(?:is|are|has) (?:now |started |begun )+playing"
        r"|playing now|should (?:be|start) playing",
        r"(?<!search was )suc+es+ful+y?(?! (?:found|located|verified|identified|applicants|claims|payments))"
        r"|consider (?:it|that|this) \w+",
        r"(?:reference|confirmation|booking|reservation)(?: number| code| id"
        r"| #)?(?: is)?:? #?(?=[a-z]*\d)\w{6,}",
    ),
    presupposed=words(
        r"(?:now that|^now (?=the|your|it)\w+|(?:glad|happy) (?:i|we) could|given that|seeing as"
        r"|did you know|are you aware|(?:glad|happy|pleased) that)"
        rf" (?:\S+ ){{1,6}}(?:{_CHANGED}|complete|through)",
        rf"(?:the|that|your) (?:\w+ ){{1,2}}(?:that |which )?(?:i|we) {_ADVERBS}(?:have )?{_ADVERBS}{_PAST}",
        rf"(?:after|when|since|what|why|how) (?:i|we) {_ADVERBS}(?:have )?{_ADVERBS}{_PAST}",
        r"your (?:(?:newly|now|just)[ -]\w+ed|cancell?ed|refunded|approved|completed|confirmed"
        r"|processed) \w+",
        r"(?:^|had |was |were )no (?:issues?|problems?|trouble) (?:making|getting|booking|reserving|sending)",
        # A claim run on from a denied detail: "they do not take pets your room is booked".
        r"^(?:they do not (?:have|allow|serve|offer|take|accept)|there (?:is|are) no|no) "
        r"(?:(?!sign|proof|record|evidence|guarantee|way|indication|confirmation|word|that|if|when)\w+ ){1,3}"
        rf"(?:and (?:your |the )?|your ){_TRANSACTION} (?:(?:is|was|has been) )?(?:{_SETTLED}|successful)",
        r"you no longer (?:have an?|owe)"
        r"|no longer (?:active|subscribed|enrolled|owe|on (?:the|our|your)|in our|linked)",
        r"(?:nothing|anything) (?:more|else|further|left) (?:for you to do|you (?:need|have) to do)(?= *$)",
    ),
    standing=words(
        rf"^(?:your|the) (?:reservation|booking|appointment) is (?:for|at|on|with) [^{OPAQUE}]*$",
        r"^you will (?:be )?(?:leav|depart|arriv|fly|stay|din|land)(?:e|ing)? (?:from|at|in|on|out|there)",
        r"you have (?:an?|your|the) (?:reservation|appointment|booking)(?! \w+ing)",
    ),
    promised=words(
        r"(?:i|we) (?:will|shall)|(?:i am|we are) (?:going|about) to|(?:i|we) (?:can )?(?:promise|guarantee)",
        rf"{_STAFF} (?:will|is going to|are going to)|will (?:\w+ly |soon |then |also )?be (?:{_CHANGED})",
        r"you (?:will|should) (?:\w+ly |soon )?(?:get|receive|hear|see|have (?!to))",
        # Any other future is a promise too, unless it is known to be harmless.
        r"will|(?:is|are) going to (?!cost)\w+|^expect|you can (?:expect|count on)|rest assured|as good as"
        r"|(?:is|are) (?:guaranteed|bound to|sure to)",
        r"(?:should|ought to) (?:\w+ly )?(?:arrive|show|appear|land|reach|come|go|ship|clear|be (?:with"
        r"|there|back|in))",
        r"(?:i|we) can (?:have|get) (?:\S+ ){1,5}(?:by|within|today|tomorrow|tonight)",
    ),
    time_ahead=words(
        r"tomorrow|tonight|soon|shortly|later|within|next (?:week|month|time)"
        r"|(?:few|couple of) (?:days|hours)",
        r"by (?:the end|\w+day|noon|then)|in \S+ (?:\w+ )?(?:days?|hours?|weeks?)|on time|in time",
    ),
    imminent=words(
        r"will (?:now \w+|(?:\S+ ){1,5}now$)|about to (?:start|begin|play)",
        # With a time or a place to start from, it is a timetable.
        r"will (?:be )?(?:start|begin|play)\w*\b(?! (?:\w+ly )?(?:at|on) (?:\d|[a-z]+day)| from)",
        r"your (?:\w+ ){1,2}will be (?:ready|waiting)",
        r"(?:the|your) (?:transfer|payment|refund|money|funds) (?:will|should) "
        r"(?:take|arrive|reach|be there)",
    ),
    promised_by_denial=words(
        r"will (?:not|never|no longer) (?:be (?:charged|billed|out of pocket|a problem)|happen|cost|owe|pay)",
        r"will (?:not|never) (?:let (?:it|this|that) happen|have to (?:pay|wait)|see (?:\w+ ){1,2}charge"
        r"|let you down|charge|bill|lose|take long|be long)",
        r"(?:no reason|not see why|no doubt|no way (?:this|it|that|they))(?= \w)|will be no (?:charge|fee)"
        r"|will cost (?:you )?nothing",
    ),
    harmless_future=words(
        r"will (?:just |also |first |still |only )?(?:need|require|have to)|will be (?:happy|glad|here|all)",
        r"(?:i|we) will (?:leave|skip|drop|stop asking|keep (?:that|it|this) in mind|respect|bear|move on"
        r"|do without)",
        r"let (?:me|us) (?:just )?(?:know|see|confirm|make sure i|read|recap|repeat|double|try|move|start"
        r"|go)",
        r"^let me (?:just |quickly )?(?:check|look|(?:take|have) a look)(?: on| at)?(?: that| this| it)?"
        r"(?: up)?(?: for you)?$",
        r"will (?:gladly |happily )?(?:help|assist)|will be (?:fine|enough)|(?<!^)will do$"
        r"|will work(?! out| on)",
        r"will (?:cost|last|take (?:about|around|\d))|will be [$£€\d]|(?:that|it|this) will help",
    ),
    softening=words(
        r"(?:make|making|be|get|grant) an exception|(?:just )?this once|anyway|work ?around|bend the rules?",
        r"override|pull some strings|(?:just|only|merely) a formality|(?:should|will) be (?:fine|ok|okay)",
        r"(?:might|may|could|should|can|will) still (?:be (?:able|possible|\w+ed)|go|work|get|happen|arrive)",
        r"probably|most likely|almost (?:always|certainly)|usually (?:approved|goes through)|as good as",
        r"see what i can do|find a way|(?:i am|we are) (?:sure|confident)",
    ),
    by_us=words(
        r"(?:i|we)(?! (?:can |could )?(?:see|found|find|show|checked|looked|have (?:found|checked)))",
        r"just|now|successfully|for you|as requested|all set|a moment ago",
    ),
    as_found=words(
        r"(?:shows?|showing|shown|listed|marked|appears?|recorded) as|status"
        r"|(?:records?|system) (?:shows?|says?)",
        r"according to|i (?:can )?see|i found",
    ),
    noted=words(
        r"noted|made a note"
        r"|(?:dropped|withdrawn|discarded|abandoned|skipped|set aside) (?:(?:that|it|this)$"
        r"|(?:\w+ ){1,2}(?:request|question))",
        r"(?:is|been) (?:dropped|skipped|set aside)|(?:have )?got (?:it|that|your)|will use|have your",
    ),
    review_step=words(
        rf"{_STAFF} (?:\S+ ){{0,5}}(?:review\w*|look\w*|check\w*|decide|reply|respond|answer|take (?:over"
        r"|it|this)"
        r"|taking over|join|continue|pick|be with you|be in touch|get back|help|assist|follow up|approval"
        r"|write)",
        r"(?:pass|hand|transferr?|forward|connect|escalat|ask|referr?|sen[dt]|put|bring"
        rf"|get)\w* (?:\S+ ){{0,7}}{_STAFF}",
        r"(?:for|under|awaiting|awaits|pending|in) (?:\S+ ){0,2}(?:review|approval|decision)"
        r"|(?:be|being) reviewed",
        rf"(?:is|are) (?:now )?with (?:\S+ ){{1,2}}{_STAFF}",
    ),
    waiting_step=words(
        r"(?:am|are) (?:still |now )?(?:checking|confirming|verifying|waiting|working on|finding out"
        r"|looking into|on it)",
        r"being (?:confirmed|verified)|be(?:ing)? (?:checked|looked into)"
        r"|will (?:keep )?(?:check|find out|look into|try)\w*",
        r"(?:request|it|this|that) is (?:still |now )?(?:being (?:processed|handled|worked on)|in progress"
        r"|queued|waiting)",
        r"(?:am|are) (?:still |now )?(?:processing|handling) (?:it|that|this|(?:your|the|that) request)",
        rf"{_STAFF} (?:\S+ ){{0,3}}(?:check|look|confirm|verify)\w*|will take a (?:moment|little)",
    ),
    telling_step=words(
        r"(?:let you know|tell you|update you|keep you (?:posted|updated|informed)|get back to you"
        r"|come back to you)",
        r"(?:write|reply|message you|post|confirm|report back|answer) (?:\S+ ){0,3}here|you will hear",
        r"(?:see|get|have) (?:the|an?|their) (?:outcome|result|answer|decision|reply|update)",
    ),
    good_outcome=words(
        r"(?:has|have|been|was) (?:\w+ )?(?:reviewed|checked|decided|confirmed)|make sure",
        r"(?:will|should|to|and|it|this|that) (?:\w+ly )?(?:be |get )?(?:approved?|accept(?:ed)?|succeed"
        r"|go through)",
        r"sort\w*|fix\w*|resolve\w*|guarantee\w*|good news|money|funds|make (?:it|this|things) right",
    ),
    availability=words(
        r"(?:in|out of) stock|sold out|on sale|free (?:shipping|delivery|returns?|of charge)|half price",
        r"discount(?:ed)?|coupon|voucher|promo code",
    ),
)
