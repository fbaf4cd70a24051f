"""The wording by which `reading.py` tells talk about the work from a task.

Phrases are separated by commas, in lower case, without accents, and with a space for each sign. A `*` stands
for the rest of a word. A rule is a tuple of such lists, and a sentence must hold a phrase of each.
"""

# What may stand before a sentence's verb.
LEAD_INS = """a actually ahead alright also and bitte but can could d cool first go good great hey hi i just
    kannst du let lets like need next nice now ok okay perfect please pls por favor puedes peux tu s should so
    still thank thanks then to us want we will would yes you"""
# A sentence that opens with one of these asks for work on the code, whatever it says of the past.
WORK_VERBS = """add adjust allow avoid build cache change convert correct create debug delete disable drop
    enable ensure expose extend extract feat fix handle hide implement improve introduce investigate limit
    make migrate move optimise optimize port prevent refactor remove rename replace return rewrite simplify
    sort speed split store support translate update use validate wire write agrega ajoute ajouter anade
    arregla arreglar behebe corrige corriger corrija fuge implementa implementiere добавь исправь почини
    реализуи сделаи"""
# With one of these it asks for an account of the work, or for something of git, after all.
NOT_CODE = """commit message, a summary of, a recap, a list of the files, pr description, a pull request,
    a pr, a draft pr, new branch, a branch for, a branch called, a branch named, git branch, the branch,
    update me, status update, standup, sure you, a note of what, down what, up what"""

_SAID = """decid*, discuss*, agreed, agree on, talk about, talked, talking, said, chose, chosen, settled,
    settle on, conclu*, left off, leave off, ruled out, rule out, went with, planned, end up, ended up"""
_WE_PAST = "did we, have we, had we, were we, we ve, we had, we have, we just, what we, why we, we were"
_DONE = """do, did, done, change*, tried, try, touch*, finish*, work on, worked on, working, doing,
    cover*, get, got"""
_WHEN = """earlier, last time, so far, yesterday, today, this morning, just now, a moment ago, a minute ago,
    last week, last session, previous session, this session, before lunch"""
_YOUR = """answer, reply, response, message, suggestion*, proposal, plan, approach, reasoning, explanation,
    change, changes, edit, edits, fix, patch, diff, summary, idea, point, work, solution, version, attempt,
    implementation, rewrite, refactor*, analysis, decision, choice"""
# What follows "you" when it is about what the agent did. So does any word that ends in "ed".
YOU_DID = """did made wrote said chose broke told meant thought found left took put ran built gave got went
    were had kept rewrote undid threw saw brought came began done been written broken chosen taken ve"""

LOOKS_BACK = (
    ("did you, didn t you, were you, weren t you, had you, haven t you, why d you, what d you, made you",),
    ("have you", "what, which, why, how, already, yet, done, finished, been"),
    ("are you sure, are you done, are you doing, are you working, are you still, you mean, do you remember",),
    ("do you recall, a recap, recap what, recap the, catch me up",),
    ("where were we, what were we, where are we with",),
    ("where do we stand, how far are we, how far did we, how far along, summarise what, summarize what",),
    ("this conversation, our conversation, our discussion, our chat, we discussed, we decided, we agreed",),
    ("we talked, we said, we settled, we chose, i asked, i told you, did i ask, did i say, did i tell",),
    ("remind me", "what, why, how, which, where, me of, me about"),
    ("continue with the, continue working, carry on with, keep going with, keep working on",),
    (_WE_PAST, _SAID),
    ("we", _DONE, _WHEN),
    ("did we just, we just did, we just changed, we just made, what have we, we ve done, we have done",),
    ("your last, your previous, your earlier, your latest, your first, your second, your recent",),
    (", ".join(f"your {thing.strip()}" for thing in _YOUR.split(",")),),
    ("undo that, undo what, revert that, revert what, roll that back, the last change, the last edit",),
    # German, Dutch
    ("hast du, du hast, haben sie gerade, hattest du, meintest du, deine anderung*, deine letzte*, heb je",),
    ("wir", "besprochen, entschieden, beschlossen, vereinbart, stehen geblieben, aufgehort, vorhin, bisher"),
    ("hebben we, we", "besloten, besproken, afgesproken"),
    # French
    ("as tu, tu as, t as, avez vous, vous avez, tu viens de, viens tu de, rappelle moi, ta derniere",),
    ("on a, a t on, nous avons, avons nous, on avait", "decide, discute, convenu, dit, choisi, fait"),
    # Spanish, Portuguese, Italian
    ("acabas de, hiciste, cambiaste, elegiste, dijiste, usaste, modificaste, decidiste, escogiste, tocaste",),
    ("quitaste, pusiste, borraste, anadiste, has hecho, has cambiado, has elegido, recuerdame, tu ultim*",),
    ("decidimos, acordamos, hablamos, hicimos, hemos hecho, hemos decidido",),
    ("combinamos, fizemos, discutimos",),
    ("voce", "fez, mudou, alterou, escolheu, disse, usou, acabou de, removeu, decidiu"),
    ("hai, abbiamo", "fatto, cambiato, modificato, scelto, deciso, detto, usato, appena, discusso"),
    # Russian, Polish
    ("ты, вы", "только что, сделал*, изменил*, выбрал*, поменял*, решил*, сказал*, удалил*, добавил*"),
    ("мы", "решили, обсуждали, обсудили, договорились, остановились, сделали"),
    ("напомни, zmieniłes, zrobiłes, wybrałes, ustalilismy, przypomnij",),
)

# A sentence that opens with one of the verbs is about git if a thing follows, or at once a pronoun.
GIT_THINGS = """branch, branches, commit, commits, main, master, origin, upstream, pr, pull request, changes,
    the change, the fix, my work, staged"""
GIT_PRONOUNS = "it this that these them everything what and"
GIT_VERBS = (
    "amend checkout cherry commit git merge pull push rebase squash stage stash unstage committe pushe"
)
ABOUT_TOOLS = (
    ("which branch, what branch", "we, i, you, on"),
    ("last commit, previous commit, latest commit, my commit*, uncommitted, unstaged, git log, git status",),
    ("git diff, git blame, git history, commit message, pr description, force push, been pushed, the pr",),
    ("a pull request, a pr, a draft pr, new branch, a branch for, a branch called, a branch named",),
    ("install the dependencies, run the tests, run the test suite, run the whole, the build passed, ci is",),
    ("deploy the, deploy this, deploy it, deploy to", "staging, production, prod"),
    ("you", "which model, what model, context window, tokens left, who are, your tools, able to see"),
    ("your context, your memory, your instructions, your system prompt, your training, are you an",),
    ("you have access, are you able to remember, can you remember, will you remember, are you allowed",),
    ("a summary of, a recap, status update, standup, update me", "we, you, our, me, today, work"),
    ("commit, commite, haz commit, закоммить, запушь", "anderungen, cambios, modifications, изменения"),
)

THANKS = """thanks, thank you, thx, cheers, great work, great job, nice work, nice job, good job, good work,
    well done, perfect, awesome, brilliant, excellent, lgtm, looks good, looks great, danke, vielen dank,
    merci, gracias, obrigad*, grazie, bedankt, спасибо, dzieki, dziekuje"""
# Beside thanks, these show that the rest is praise and no new report.
PRAISE = """thanks for, thank you for, so much for, a lot for, work on, job on, job with, work with, done on,
    works, working, fixed, great, good, fine, better, nice*, perfect*, exactly, faster, cleaner, solved,
    danke fur, dank fur, funktioniert, merci pour, marche, fonctionne, gracias por, funciona, obrigado por,
    obrigado pel*, grazie per, funziona, спасибо за, работает"""
COMPLAINTS = """but, still, not, t, however, except, should, though, only, aber, nicht, mais, pas, pero,
    no, mas, nao, ma, non, но, не"""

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
