"""Which prompts ask to go on."""

import pytest

from ix_hooks.memory.handoff.cues import Intent

GO_ON = """continue|Continue.|continue where we left off|where were we?|pick this back up
finish what you started|what's left?|status?|carry on from yesterday|keep going|go on|go ahead|proceed
resume|ok, continue please|let's pick up where we left off|hi! what were we working on?
what was I doing yesterday?|what's next|now what?|remind me where we got to|catch me up|back to it
let's get back to work|do the rest|finish the job|finish up|what's still to do?
anything left from last time?|where did we stop?|how far did we get?|wrap it up|next step
morning, let's carry on|my laptop died, continue|sorry, hit the limit. keep going|back from lunch, go on
Continue. Use tabs this time.|continue, but leave the docs alone|continue and then run the linter
can you finish the remaining items?|what remains?|work through the rest of the to-do list|any loose ends?
The VPN is up again. Go on.|give me a recap of the last session|take it from where you stopped
are we done?|what's the state of things?|tackle the open items|resume the previous task
where do things stand?|let's finish yesterday's work|pick up the thread|what did we do last time?
bring me up to speed|crack on|what still needs doing?|let’s continue|contine|continu|contiune|coninue pls
countinue|wher were we|keep goign|resuem|finsh it|continue wher we left of|carry on from yesteday|weiter
mach weiter|Wo waren wir stehen geblieben?|Was ist noch offen?|lass uns weitermachen|on continue
Où en étions-nous ?|reprends là où on s'est arrêtés|qu'est-ce qu'il reste à faire ?|continúa
¿Dónde nos quedamos?|sigamos donde lo dejamos|¿qué falta?|continuiamo|dove eravamo rimasti?|vai avanti
continue de onde paramos|o que falta?|ga verder|waar waren we gebleven?|fortsätt|kontynuuj
na czym skończyliśmy?|pokračuj|продолжай|давай продолжим|на чём мы остановились?|что осталось?|продовжуй
devam et|继续|继续上次的工作|我们做到哪了？|接着做吧|还剩什么？|続けて|続きをお願いします|前回の続きから
どこまでやったっけ？|作業を再開してください|계속해줘"""  # noqa: RUF001
WITH_TOPIC = {
    "let's finish the CSV export": "CSV export",
    "continue with the dark theme": "dark theme",
    "where were we with the billing webhook?": "billing webhook",
    "back to the invoice view, and use semicolons": "invoice view",
    "finish the CSV export and push it to origin": "CSV export",
    "what's left on the importer?": "importer",
    "mach mit dem CSV-Export weiter": "CSV Export",
    "继续做导出功能": "导出功能",
}
OTHERS = """thanks, that's it until next week
add a resume button|what does continue do?|what does `continue` do in a finally block?
git status|use continue instead of the nested if|log the error and continue|if a row is bad, keep going
status page is down|continue, break and return: which is fastest?
catch the exception, log it, and continue|resume upload is broken|set up continuous integration
next.js build fails|left sidebar overlaps|progress bar flickers|review my resume|add a status line
the back button is broken|make the REST client retry|terminate the worker|hi|thanks!|Go.|write a todo app
return 404 for unknown ids|the terminal is garbled|complete rewrite of the parser|pending orders hang"""


@pytest.mark.parametrize("prompt", GO_ON.replace("\n", "|").split("|"))
def test_a_request_to_go_on(prompt):
    assert Intent(prompt).goes_on


@pytest.mark.parametrize(("prompt", "topic"), WITH_TOPIC.items())
def test_a_cue_with_a_topic(prompt, topic):
    intent = Intent(prompt)
    assert (intent.has_cue, intent.goes_on, " ".join(intent.topic)) == (True, False, topic)


@pytest.mark.parametrize("prompt", OTHERS.replace("\n", "|").split("|"))
def test_a_word_that_is_no_cue(prompt):
    assert not Intent(prompt).has_cue
