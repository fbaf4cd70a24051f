"""The wording by which `reading.py` tells talk about the work from a task.

Phrases are separated by commas, in lower case, without accents, and with a space for each sign. A `*` stands
for the rest of a word. A rule is a tuple of such lists, and a sentence must hold a phrase of each. A list
without commas is of single words.
"""

# What may stand before a sentence's verb.
LEAD_INS = """a actually ahead alright also and bitte but can cool could d du favor first go good great hey hi
    i just kannst let lets like need next nice now ok okay peux please pls por puedes s should so still thank
    thanks then to tu us want we will would yes you"""
# A clause that opens with one of these asks for work on the code, whatever it says of the past.
WORK_VERBS = """add adjust allow avoid build cache change convert correct create debug delete disable drop
    enable ensure expose extend extract feat fix handle hide implement improve introduce investigate limit
    make migrate move optimise optimize port prevent refactor remove rename replace return rewrite simplify
    sort speed split store support translate update use validate wire write
    agrega ajoute ajouter anade arregla arreglar behebe corrige corriger corrija fuge implementa implementiere
    добавь исправь почини реализуи сделаи"""
# With one of these it asks for an account of the work, or for something of git, after all.
NOT_CODE = """commit message, a summary of, a recap, a list of the files, pr description, a pull request,
    a pr, a draft pr, new branch, a branch for, a branch called, a branch named, git branch, update me,
    status update, standup, a note of what, write down, write up"""
# What follows one of these is what the product says to its user.
REPORTS = "says saying shows showing reads displays prints"
# A clause with one of these reports a fault, unless it opens with a word that ties it to the talk.
FAULTS = """fails, failing, crash*, raises, throws, hangs, an error, an exception, a 500, a 404, is broken,
    are broken, wrong*, incorrect*, is missing, are missing, is ignored, are ignored, is lost, are lost,
    is refused, is rejected, does not, doesn t, do not work, don t work, is not, isn t, are not, aren t,
    cannot, can t, no longer, nothing, twice, disappear*, times out"""
TIES = "as because but how i if it since so that this those we what when where which why"

# "You" is the agent as a subject of talk, unless it is asked for something, or stands for anybody.
BEFORE_OTHER_YOU = """can could would will want like need if when once after before unless until whenever
    while where as do thank lets let allows allow gives takes tells asks sends logs"""
AFTER_OTHER_YOU = """can cannot could should need must might may get see know think aware to please mind
    happen click open end don won will ll want suggest recommend reckon"""
ASKS_YOU = "have you got, have you any, do you have an, do you have any"

_WE_PAST = """did we, have we, had we, were we, we ve, we had, we have, we just, what we, why we, we were,
    didn t we, haven t we, we already"""
_SAID = """decid*, discuss*, agreed, agree on, talk about, talked, talking, said, chose, chosen, settled,
    settle on, conclu*, left off, leave off, ruled out, rule out, went with, planned, end up, ended up"""
_DONE = "do, did, done, change*, tried, try, touch*, finish*, work on, worked on, working, doing, cover*"
_WHEN = """earlier, last time, so far, yesterday, today, this morning, just now, a moment ago, a minute ago,
    last week, last session, previous session, this session, before lunch"""
_MADE = "edit fix change approach explanation answer suggestion refactor* diff patch rewrite"
_OWN = f"""{_MADE} reply response message suggestions proposal plan reasoning changes edits summary idea point
    work solution version attempt implementation analysis decision choice findings notes progress thinking
    last previous earlier latest first second recent context memory instructions training tools sandbox"""

LOOKS_BACK = (
    (", ".join(f"your {thing}" for thing in _OWN.split()),),
    (", ".join(f"that {thing}" for thing in _MADE.split()), "what, why, how, explain, me, was"),
    ("did you, what d you, why d you, you remember, why would you, why on earth would you",),
    ("did", "you ran, you reran, you tested, you edited, you fixed, you refactored, you committed"),
    ("remind me", "what, why, how, which, where, me of, me about"),
    ("a recap, recap what, recap the, catch me up, summarise what, summarize what, s decisions",),
    ("where were we, what were we, where are we with, where do we stand, how far are we, how far did we",),
    ("this conversation, our conversation, our discussion, our chat, our work on, our progress, our plan",),
    ("we discussed, we decided, we agreed, we talked, we said, we settled, we chose, our decision*",),
    ("i asked, did i ask, did i say, did i tell, since we started, did we get to, steps left, left to do",),
    ("did we just, we just did, we just changed, we just made, what have we, we ve done, we have done",),
    ("why you think, why do you think, do you mean, do you recall, do you have access, or yours",),
    ("did we want, did we plan, did we mean, was the conclusion, was the decision, was the plan, my idea",),
    ("from earlier, from before, from yesterday, from last time, this session s, from where it was",),
    ("rundown, summary, summarise, summarize, status of, progress", _WHEN),
    (_WE_PAST, _SAID),
    ("did we, have we, were we, what we, everything we, things we", _DONE, _WHEN),
    ("go over, go through, explain, say that, tell me, walk me", "again, one more time, once more"),
    ("repeat the, repeat that, repeat what", "options, answer, steps, list, explanation, please"),
    ("continue with the, continue working, carry on with, keep going with, keep working on",),
    ("back to where, resume the work, resume work",),
    ("undo that, undo what, revert that, revert what, roll that back, the last change, the last edit",),
    # German, Dutch
    ("hast du, du hast, haben sie gerade, hattest du, meintest du, deine anderung*, deine letzte*, heb je",),
    ("wir", "besprochen, entschieden, beschlossen, vereinbart, geeinigt, geblieben, aufgehort, vorhin"),
    ("we", "besloten, besproken, afgesproken"),
    # French
    ("as tu, tu as, t as, avez vous, vous avez, tu viens de, viens tu de, rappelle moi, ta derniere",),
    ("on a, a t on, nous avons, avons nous, on avait", "decide, discute, convenu, dit, choisi, fait"),
    # Spanish, Portuguese, Italian
    ("acabas de, hiciste, cambiaste, elegiste, dijiste, usaste, modificaste, decidiste, escogiste, tocaste",),
    ("quitaste, pusiste, borraste, anadiste, has hecho, has cambiado, has elegido, recuerdame, tu ultim*",),
    ("que has, como has, donde has",),
    ("decidimos, acordamos, hablamos, hicimos, hemos hecho, hemos decidido",),
    ("combinamos, fizemos, discutimos",),
    ("voce", "fez, mudou, alterou, escolheu, disse, usou, acabou de, removeu, decidiu"),
    ("hai, abbiamo", "fatto, cambiato, modificato, scelto, deciso, detto, usato, appena, discusso"),
    # Russian, Polish
    ("ты, вы", "только что, сделал*, изменил*, выбрал*, поменял*, решил*, сказал*, удалил*, добавил*"),
    ("зачем ты, почему ты, что ты, как ты, где ты",),
    ("мы", "решили, обсуждали, обсудили, договорились, остановились, сделали"),
    ("напомни, zmieniłes, zrobiłes, wybrałes, ustalilismy, przypomnij",),
)

# A sentence that opens with one of the verbs is about git if a thing follows, or at once a pronoun.
GIT_VERBS = "amend checkout cherry commit git merge pull push rebase squash stage stash unstage"
GIT_THINGS = """branch, branches, commit, commits, main, master, origin, upstream, pr, pull request, changes,
    the change, the fix, my work, staged"""
GIT_PRONOUNS = "it this that these them everything what and"
ABOUT_TOOLS = (
    ("branch, pr", "merged, pushed, unpushed, rebased"),
    ("which branch, what branch", "we, i, on"),
    ("last commit, previous commit, latest commit, my commit*, uncommitted, unstaged, git log, git status",),
    ("git diff, git blame, git history, commit message, pr description, force push, been pushed, the pr",),
    ("a pull request, a pr, a draft pr, new branch, a branch for, a branch called, a branch named",),
    ("commit, commite, committe, закоммить, запушь", "anderungen, cambios, modifications, изменения"),
    ("install the dependencies, run the tests, run the test suite, run the whole, the build passed, ci is",),
    ("deploy the, deploy this, deploy it, deploy to", "staging, production, prod"),
    ("what tools, which tools, which model, what model, context window", "you"),
    ("a summary of, status update, standup, update me", "we, you, our, me, today, work"),
)

THANKS = """thanks, thank you, thx, cheers, great work, great job, nice work, nice job, good job, good work,
    well done, lovely, perfect, awesome, brilliant, excellent, lgtm, looks good, looks great, danke,
    vielen dank, merci, gracias, obrigad*, grazie, bedankt, спасибо, dzieki, dziekuje, appreciated"""
# Beside thanks, these show that the rest is praise, unless there is also a complaint or a question.
PRAISE = """thanks for, thank you for, so much for, a lot for, work on, job on, job with, work with, done on,
    works, working, fixed, great, good, fine, better, nice*, perfectly, exactly, faster, cleaner, solved, now,
    the help, your help, what i needed, what i wanted,
    danke fur, dank fur, funktioniert, merci pour, marche, fonctionne, gracias por, funciona, obrigado por,
    obrigado pel*, grazie per, funziona, спасибо за, работает"""
COMPLAINTS = """but, still, not, t, however, except, should, though, only, crash*, fail*, error*, wrong,
    broken, breaks, next, why, where, how do, how does, can you, could you,
    aber, nicht, mais, pas, pero, no, mas, nao, ma, non, но, не"""

# Rules for Chinese, Japanese and Korean, whose phrases are found inside words and separated by spaces.
UNSPACED_TALK = (
    ("你刚才 你刚刚 你剛才 你之前 你为什么 你為什麼 为什么你 你改了 你做了 刚才你",),
    ("我们 我們", "决定 決定 讨论 討論 商量 做到哪 做了什么"),
    ("さっき 先ほど 先程 前回 今", "何を変 何をし なぜ 言った 決めた 説明して"),
    ("決めたこと 話し合った 選んだの 選んだ理由",),
    ("방금 아까 지난번", "무엇을 뭘 바꿨 바꾼 말한 결정"),
    ("선택했 선택한", "왜 이유"),
)
UNSPACED_THANKS = "谢谢 謝謝 ありがとう 고마워 감사합니다"
UNSPACED_WORK = """请修复 修复一下 请添加 帮我修 帮我加 请实现 但是
    修正して 追加して 実装して 直して 고쳐 수정해 추가해 구현해"""
