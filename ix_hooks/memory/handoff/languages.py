"""The words by which people ask to go on, in lower case and without accents.

A language has *cues*, parted by commas, and *fillers*, which may stand beside a cue and name no topic. A cue
that ends in `*` is the beginning of a word. One that begins with `<` can only mean an earlier conversation.
"""

# ruff: noqa: RUF001

ENGLISH = (
    """continue, continuing, cont, resume, resuming, proceed, finish, finishing, complete, wrap up,
    wrap it up, wrap this up, wrap that up, wrap things up, go on, go ahead, carry on, carrying on,
    keep going, keep at, keep working, keep on, keep moving, keep it going, keep it up, press on,
    push on, crack on, move forward, onward, onwards, get on with, on with, pick up, picking up, pick it,
    pick this, pick that, pick things, pick back, pick the, take it from, take over, back to, back on,
    back at, back into, back in, return to, see it through, next, left, leftover, leftovers, remaining,
    remains, remain, the rest, outstanding, pending, still open, still to do, still need, still needs,
    still missing, still have to, what s missing, whats missing, what is missing, to do list, todo,
    todos, to dos, open items, open tasks, loose ends, status, progress, recap, sitrep, handoff,
    hand off, handover, what now, now what, where are we, where we are, where we re, where things stand,
    where we stand, how far, are we done, are you done, is it done, did we finish, did you finish,
    do we stand, do things stand, state of play, state of things, current state, as you were,
    <unfinished, <half done, <half finished, <left off, <leave off, <left of, <leftoff, <left it,
    <leave it at, <we leave, <we left, <you left, <i left, <were we, <were where we, <was i, <were you,
    <we were, <you were, <i was doing, <i was working, <we stopped, <you stopped, <i stopped, <we stop,
    <you stop, <you started, <we started, <i started, <we get to, <we got to, <we get up to,
    <we got up to, <you get to, <had we got, <we end, <last session, <previous session, <last time,
    <last conversation, <previous conversation, <last chat, <previous chat, <from yesterday,
    <yesterday s, <we do yesterday, <we did yesterday, <we work on, <we worked on, <we do last,
    <been working on, <catch me up, <catch up, <fill me in, <up to speed, <refresh my memory,
    <jog my memory, <got cut off, <got interrupted""",
    """afternoon ago ahead alright along anyway anyways away back began begun bit branch brief briefly bring
    bud buddy busy change changes chat claude close code coding come context conversation cool current
    currently day days dive doing done earlier end evening everything exactly feature finally first fix fixing
    folks friday get getting give go going gonna good got great half happened hiya hmm hop im implementation
    implementing item items job jump k keep kindly kk knock know last later latest leave lemme list look looks
    lot make mate middle monday morning move need needed needs nice night one ones open part parts pick piece
    plan plate please pls plz point pr previous prior project put quick quickly ready remember remind right
    saturday session shall show sorry start started state step steps stop stopped stuck stuff summarise
    summarize summary sunday take task tasks tell thing things thread thursday thx tackle time today tuesday u
    um update ur wanna want way wednesday week whats wheres work worked working yep yesterday yo yup""",
)
# What people say of the break itself, and in greeting.
ASIDES = """afk awesome battery bye cheers clear cleared closed coffee compacted computer connection crash
    crashed cut died dinner disconnected dropped fresh froze goodbye goodnight hit holiday howdy interrupted
    interruption laptop lgtm limit lost lunch machine meeting new nope np perfect ping power ran reboot
    rebooted reset restart restarted see sounds terminal test testing tomorrow usage vacation weekend went
    window ya break hallo hola bonjour salut ciao ola oi hej merci danke gracias grazie obrigado привет
    спасибо 你好 谢谢 こんにちは ありがとう"""

OTHERS = (
    (  # German
        """weiter*, fortfahren, fortsetzen, fort, fertig, beende*, abschlie*, als nachstes, noch offen,
        noch zu tun, fehlt noch, steht noch, ubrig, stand, <waren wir, <stehen geblieben, <stehengeblieben,
        <aufgehort, <von gestern, <letztes mal, <letzten mal""",
        """ab aber also am an angefangen arbeit arbeiten aufgabe aus bitte da damit dann das dem den der die
        dort du einfach es fahr fahre fahren geht gehts genau gestern guten haben hast hatten ich ist jetzt
        kannst kommt konnen lass lasst los mach mache machen mal mit morgen noch nun setz setze sie sind uns
        von war was wie wieder wir wo zu zuletzt""",
    ),
    (  # French
        """continue, continuer, continuons, continuez, repren*, poursui*, termine, terminer, terminons,
        finis, finir, finissons, la suite, reste, en est on, en sommes nous, on en est, <en etions,
        <en etait, <en etais, <arrete*""",
        """a allez alors as au avais avec c ca ce commence d de des du en es est et etait etions faire hier il
        j je l la le les maintenant nous on ou peut peux plait qu que quoi s sommes stp svp t tache te travail
        tu vas vous y""",
    ),
    (  # Spanish
        """continua, continuar, continuemos, continuamos, sigue, sigamos, seguimos, seguir, prosig*,
        retom*, termina, terminar, termine, terminemos, falta, queda, pendiente*, como vamos, <quedamos,
        <dejamos, <dejaste, <estabamos, <ibamos, <de ayer""",
        """a adelante ahora ayer bueno con de del desde donde el empezaste en es eso esta favor hacer haciendo
        la las lo los nos podemos por puedes que tarea trabajando trabajo vale vamos venga y""",
    ),
    (  # Italian
        """continua, continuare, continuiamo, riprend*, prosegu*, avanti, finisci, finiamo, completa, manca,
        resta, rimane, punto siamo, <eravamo, <rimasti, <lasciato, <fermati, <stavamo""",
        """a abbiamo allora ancora andiamo avevamo che ci con cosa da dai di dove e facendo fare favore hai
        ieri il iniziato la lavoro lo per possiamo punto puoi pure quello siamo vai""",
    ),
    (  # Portuguese
        """continue, continua, continuar, continuemos, prossig*, prosseg*, retom*, termina, terminar,
        termine, falta, <paramos, <parou, <parei, <estavamos, <ficamos, <de ontem""",
        """a agora ainda com comecou da de do e em fazendo fazer favor gente mesmo nos o onde ontem pode
        podemos por que tarefa trabalho vamos voce""",
    ),
    (  # Dutch
        """verder*, doorgaan, ga door, hervat*, afmaken, het af, moet er nog, <gebleven, <waren we""",
        """aan alsjeblieft dan de er ga gaan gebeuren gisteren graag het je kun laten maak maar met nog nu van
        waar waren was wat we werk zijn""",
    ),
    (  # Swedish, Danish and Norwegian
        """fortsatt*, fortsæt*, fortsett*, videre, vidare, aterstar, gjenstar, mangler, <var vi, <slutade,
        <slapp, <slap, <kom vi""",
        """arbeidet arbejdet arbetet dar der du fra ga hva hvad hvor jobba kan med nu og oss tack til vad
        var vi""",
    ),
    (  # Polish and Czech
        """kontynu*, dalej, dokoncz*, wznow*, zostało, pokracu*, pokracov*, dokonci, zbyva, <skonczylismy,
        <stanelismy, <skoncili, <przerwalismy""",
        "co czym do gdzie jeszcze jsme kde miejsca na od prace praci prosim prosze tam to v w z zrobienia",
    ),
    (  # Russian and Ukrainian
        """продолж*, продовж*, дальше, далі, закончи, закончим, додела*, заверши*, осталось, залишилось,
        статус, вернемся, <остановил*, <зупинил*, <закончили""",
        """а будь в вчера где де делали делать еще же задачу и к ласка места ми мы на над начал
        начатое ну пожалуиста работать работе работу роботу с сделать там то того ты у чем что чому що это
        даваи даваите""",
    ),
    ("devam*, <kalmıstık, <kaldıgımız, <kaldık", "edelim et hadi lutfen nerede yerden"),  # Turkish
    ("jatka*, jatketaan, <jaimme, <jaatiin", "mihin siita tyota vain"),  # Finnish
    ("folytas*, <tartottunk, <abbahagytuk", "a ahol hol munkat ott"),  # Hungarian
    ("συνεχισ*, συνεχιζ*, <μεινει, <μειναμε", "απο ας ειχαμε εκει που"),  # Greek
)

# Chinese, Japanese and Korean, whose words are found within a run of letters. The longer come first.
UNSPACED = (
    """<上次 <上回 <做到哪 <到哪 <停下 <没做完 <没完成 <未完成 继续 繼續 接着 接著 接下来 下一步 还剩
    還剩 剩下 做完 进度 進度 进展 还有什么 <前回 <どこまで <途中 続き 続け 続行 つづき つづけ 再開 残り
    残って 進捗 仕上げ 次は <어디까지 <하던 계속 이어서 남은""",
    """お願いします ください ましょう でしたっけ しました ている ですか ところ タスク お願い おねがい
    やって やった やろう 進んだ 進めて します して から まし よう っけ です ます いる 作業 昨日 状況 の
    を は が に で と て た か し る う ね 何 我们 我們 什么 什麼 怎么样 如何 昨天 之前 刚才 工作 任务
    任務 地方 哪里 一下 需要 完成 请 請 吧 的 了 从 從 做 干 把 你 我 里 儿 呢 吗 嗎 啊 要 是 在 有 好 那
    来 没 些 哪 还 해주세요 해줘 주세요 진행 하자 작업 했지 거 해 줘""",
)
