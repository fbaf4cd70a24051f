"""The languages other than English that are stemmed, by Snowball's names. Where signs tie, the first wins.

`letters` and `stop_words` decide what is stored, so a change to them needs a migration.
"""

# ruff: noqa: RUF001


class Language:
    def __init__(
        self, *, questions: str, stop_words: str, verbs: str, letters: str = "", endings: str = ""
    ) -> None:
        self.questions = questions  # the words that open a question
        self.stop_words = f"{questions} {stop_words}"
        self.verbs = verbs  # of any request, in each form that has a stem of its own
        self.letters = letters  # beyond ASCII
        self.endings = endings  # those that Snowball knows only with their accents


LATIN = {
    "spanish": Language(
        letters="áéíóúñü",
        endings="ía ían",
        questions="qué cómo cuándo dónde cuál cuáles quién quiénes cuánto cuánta cuántos cuántas",
        stop_words="""a ahora al algo algún alguna algunos antes aquí así aún cada con de debe debemos del
        desde después donde durante e el ella ellos en entonces entre era es esa ese eso está estaba estamos
        están estas este esto estos estoy favor fue gracias ha había han hasta hay hemos hola la las le les
        lo los más me mi mis mucho muy nada ni no nos nosotros nuestra nuestro nunca o otra otro para pero
        podemos por porque puede puedes puedo se ser sí siempre sin sobre solo son su sus también te tenemos
        tengo tiene tienen toda todas todo todos tu un una unas unos y ya yo""",
        verbs="""añadir añade agregar arreglar corregir corrige usar usa usamos utilizar hacer haz hace
        mostrar muestra crear crea cambiar escribir eliminar borrar quitar actualizar ejecutar comprobar
        comprueba revisar explicar buscar poner pon necesitar querer quiero ayudar probar prueba decir
        dime implementar funcionar abrir leer""",
    ),
    "french": Language(
        letters="àâçéèêëîïôœùûü",
        endings="ée ées ité ités ière ières",
        questions="comment pourquoi quand où quel quelle quels quelles qui quoi combien qu lequel laquelle",
        stop_words="""à ai alors après au aucun aussi autre aux avaient avait avant avec avez avoir avons
        bonjour c ça car ce cela ces cet cette chaque chez comme d dans de déjà depuis des doit doivent donc
        dont du elle elles en encore entre est et étaient était été être eux faut ici il ils j jamais je l la
        le les leur leurs lors lui ma mais me même merci mes moi mon n ne ni nos notre nous on ont par parce
        pas peut peux plaît plus pour pouvez que rien sa sans se sera ses si soit sommes son sont sous suis
        sur ta te tes toi ton toujours tous tout toute toutes très tu un une vers vos votre vous y""",
        verbs="""ajouter corriger réparer utiliser faire fais fait montrer afficher créer crée changer
        modifier écrire écris supprimer enlever mettre mets lancer exécuter vérifier expliquer chercher
        trouver vouloir veux aider tester dire dis implémenter fonctionner ouvrir ouvre lire lis""",
    ),
    "german": Language(
        letters="äöüß",
        questions="""wie was wann wo warum wieso weshalb wer wen wem welche welcher welches welchen welchem
        wofür woran womit wohin woher wozu""",
        stop_words="""aber alle allen alles als also am an auch auf aus bei beim bin bis bitte da damit danke
        dann darf das dass dem den denn der des dich die dies diese diesem diesen dieser dieses dir doch dort
        du durch ein eine einem einen einer eines er es etwas für fuer gegen gibt habe haben hallo hast hat
        hatte hatten hier ich ihr ihre im immer in ins ist ja jede jeden jeder jetzt kann kannst kein keine
        keinen können koennen mal man mehr mein meine mich mir mit muss müssen nach nein nicht nichts nie noch
        nun nur ob oder ohne schon sehr sein seine seit sich sie sind so soll sollen sollte sondern über ueber
        um und uns unser unsere unter vom von vor war waren wegen weil wenn werden wieder wir wird wurde
        wurden zu zum zur zwischen""",
        verbs="""hinzufügen füge hinzu beheben korrigieren reparieren verwenden benutzen nutzen machen zeigen
        erstellen ändern schreiben entfernen löschen aktualisieren ausführen führe prüfen erklären suchen
        finden brauchen möchte helfen hilf testen sagen implementieren funktionieren funktioniert öffnen
        lesen lies bauen geben gib""",
    ),
    "portuguese": Language(
        letters="áàâãçéêíóôõú",
        endings="ção ções ão ões ência ências ável ível",
        questions="como quando onde qual quais quem quanto quanta quantos quantas porquê que",
        stop_words="""a agora ainda algo algum alguma antes ao aos apenas após aqui as assim até cada com da
        das de depois desde deve devemos do dos durante é ela elas ele eles em então entre era essa esse está
        estamos estão estava este estou eu favor foi foram há isso isto já mais mas me mesmo meu minha muito
        na nada não nas nem no nós nossa nosso num numa nunca o obrigado olá os ou outra outro para pela pelo
        pode podemos por porque posso pra são se sem sempre ser seu seus sim só sobre sua suas também tem
        temos tenho toda todas todo todos tudo um uma você""",
        verbs="""adicionar acrescentar corrigir corrija consertar usar usa usamos utilizar fazer faça faz
        mostrar criar crie mudar alterar escrever remover apagar excluir atualizar executar rodar verificar
        verifique explicar explique procurar buscar precisar querer ajudar testar dizer diga implementar
        funcionar abrir ler""",
    ),
    "italian": Language(
        letters="àèéìòù",
        endings="ità",
        questions="come quando dove perché quale quali qual chi cosa che quanto quanta quanti quante",
        stop_words="""a abbiamo ad agli ai al alla alle allo anche ancora c ci ciao con cui da dal dalla degli
        dei del dell della delle dello deve devono di dobbiamo dopo è ed era essere favore fra già gli grazie
        ha hai hanno ho i il in io l la le lo loro ma mai mi mia mio molto ne negli nei nel nell nella nelle
        noi non nostra nostro o ogni ora per però più poi possiamo posso può puoi quella quello questa queste
        questi questo qui se sempre senza si sia siamo solo sono sta su sua sui sul sulla suo ti tra tu tutte
        tutti tutto un una uno viene vengono""",
        verbs="""aggiungere aggiungi correggere sistemare usare usa usiamo utilizzare fare fai mostrare creare
        crea cambiare modificare scrivere rimuovere eliminare aggiornare eseguire controllare verificare
        spiegare cercare trovare mettere volere voglio aiutare provare dire dimmi implementare funzionare
        aprire leggere""",
    ),
    "dutch": Language(
        letters="ëïé",
        questions="hoe wat wanneer waar waarom wie welke welk hoeveel waarmee waarvoor",
        stop_words="""aan al alle alleen alles als alsjeblieft altijd bedankt ben bij daar dan dat de deze die
        dit door dus een elke en er geen graag had heb hebben hebt heeft het hier hij hun iets ik in is je jij
        kan kun kunnen kunt maar mag me meer met mij mijn moet moeten na naar nee niet niets nog nooit nu of
        om omdat onder ons onze ook op over te tegen toch tot tussen u uit uw van veel voor waren was we wel
        werd wij worden wordt zal ze zich zij zijn zo zonder zou""",
        verbs="""toevoegen voeg toe oplossen repareren herstellen gebruiken maken maak tonen laat zien
        veranderen wijzigen schrijven verwijderen bijwerken uitvoeren draaien controleren uitleggen zoeken
        vinden willen wil helpen testen zeggen implementeren werken werkt openen lezen geven doen doe""",
    ),
    "swedish": Language(
        letters="åäöé",
        questions="hur vad när var varför vem vilken vilket vilka",
        stop_words="""aldrig alla allt alltid är att av bara blev bli blir då där de dem den denna dessa det
        detta dig din du efter eller en ett får finns för från ha hade han här har hej hon i igen ingen inget
        innan inte ja jag kan kunde man måste med mellan men mer mig min mot mycket någon något nej ni nu och
        också om oss över på så sedan sig sin ska skulle som tack till under upp ut utan vår våra vara varit
        varje vi vid""",
        verbs="""lägga lägg fixa rätta använda använder göra gör visa skapa ändra skriva ta bort uppdatera
        köra kör kontrollera kolla förklara söka hitta behöva vill hjälpa testa säga implementera fungerar
        öppna läsa""",
    ),
    "danish": Language(
        letters="åæøé",
        questions="hvordan hvad hvornår hvor hvorfor hvem hvilken hvilket hvilke",
        stop_words="""af aldrig alle alt altid at blev blevet blive bliver da de dem den denne der det dette
        dig din disse du efter eller en er et for før fra få har havde have hej her hver hvis i igen ikke ind
        ingen ja jeg kan kun kunne må man med meget mellem men mere mig min mod når nej noget nogle nu og også
        om op os over på så sig sin skal skulle som tak til ud uden under var være været ved vi vil vores""",
        verbs="""tilføje tilføj rette ret bruge gøre gør lave vise oprette opret ændre skrive fjerne slette
        slet opdatere køre tjekke tjek forklare søge finde hjælpe teste sige implementere virke åbne læse""",
    ),
    "norwegian": Language(
        letters="åæøé",
        questions="hvordan hva når hvor hvorfor hvem hvilken hvilket hvilke",
        stop_words="""å aldri alle alltid alt at av bare ble bli blir blitt da de deg dem den denne der det
        dette din disse du eller en er et etter for før fra få ha hadde har hei her hver hvis i igjen ikke
        ingen inn ja jeg kan kun kunne må man med meg mellom men mer min mot mye nå nei noe noen og også om
        opp oss over på så seg sin skal skulle som takk til under ut uten var vår våre være vært ved vi
        vil""",
        verbs="""legge legg fikse rette bruke gjøre gjør lage vise opprette endre skrive fjerne slette
        oppdatere kjøre sjekke forklare søke finne trenger hjelpe teste si implementere fungerer åpne lese""",
    ),
    "polish": Language(
        letters="ąćęłńóśźż",
        endings="ów ść ować",
        questions="""jak co kiedy gdzie dlaczego czemu kto który która które którego jaki jaka jakie jakiego
        jakim ile czy""",
        stop_words="""a aby albo ale bardzo będzie bez bo by być był była było cześć dla do dziękuję i ich
        ja jako je jego jej jeśli jest jeszcze jeżeli już każdy lub ma mamy mi mnie mój może możesz można musi
        na nad nam nas nasz nasza nasze nic nie nigdy o od oraz po pod ponieważ proszę przed przez przy są się
        ta tak także tam te tego tej ten teraz też to trzeba tu tych tylko tym u w we więc wszystkie wszystko
        z za zawsze ze że żeby został została zostało""",
        verbs="""dodać dodaj naprawić napraw poprawić popraw użyć użyj używać używamy zrobić zrób pokazać
        pokaż utworzyć utwórz stwórz zmienić zmień napisać napisz usunąć usuń zaktualizuj uruchomić uruchom
        sprawdzić sprawdź wyjaśnij znajdź chcę pomóż przetestuj powiedz działa otwórz""",
    ),
    "czech": Language(
        letters="áčďéěíňóřšťúůýž",
        questions="jak co kdy kde proč kdo který která které kterou jaký jaká jaké jakou kolik",
        stop_words="""a aby ahoj ale ani ano až bez bude by byl byla bylo být děkuji do i já jako je jeho jen
        jsem jsme jsou jste již ještě k každý když má máme mezi mi můj musí může můžeš na nad nám náš naše ne
        nebo nelze není než nic nikdy o od po pod pokud pouze při před přes pro prosím protože s se si tak
        také tam tato teď ten tento to toto tu u už v ve velmi vše všechny vždy z za zde ze že""",
        verbs="""přidat přidej opravit oprav použít použij používáme udělat udělej ukázat ukaž zobrazit
        vytvořit vytvoř změnit změň napsat napiš odstranit odstraň smazat smaž aktualizuj spustit spusť
        zkontroluj vysvětli najdi chci pomoz otestuj řekni funguje otevři""",
    ),
    "finnish": Language(
        letters="äö",
        questions="miten kuinka mikä mitä mitkä milloin missä mistä mihin miksi kuka millä onko",
        stop_words="""aina älä ei eikä eivät emme en ennen että he hei ilman itse ja jälkeen jo joka jos jossa
        jotka kaikki kanssa kiitos koska koskaan kuin kun me meidän meillä minä minun mukaan mutta myös ne
        niin nyt ole olemme olen oli olla ollut on ovat pitää se sekä sen siitä sinä sitä sitten tai tällä
        tämä tämän tässä tätä täytyy vaan vai vain vielä voi voit voitko""",
        verbs="""lisää lisätä korjaa korjata käytä käyttää käytämme tee tehdä näytä luo luoda muuta vaihda
        kirjoita poista päivitä aja suorita tarkista selitä etsi haluan auta testaa kerro toteuta toimii avaa
        lue""",
    ),
    "turkish": Language(
        letters="çğıöşü",
        questions="nasıl ne neden niçin niye nerede nereye hangi hangisi kim kaç nedir",
        stop_words="""ama ancak artık asla bana bazı ben beni benim bir biz bize bizim böyle bu bunu bunun
        burada çok çünkü da daha de değil diye eğer en evet gibi hayır hem hep her hiç için ile ise kadar ki
        lütfen merhaba mi mı mu mü o olan olarak olsun önce onu sadece sen şey şimdi siz sonra şu teşekkürler
        tüm var ve veya ya yok zaman""",
        verbs="""ekle eklemek düzelt kullan kullanmak kullanıyoruz yap yapmak göster oluştur değiştir yaz sil
        kaldır güncelle çalıştır kontrol et açıkla ara bul istiyorum yardım söyle uygula çalışıyor aç oku""",
    ),
    "romanian": Language(
        letters="ăâîșțşţ",
        questions="cum ce când unde care cine cât câte câți",
        stop_words="""a acest această aceste acum aici al ale am ar are au avem că când cu dacă dar de deja
        despre din doar după ea ei el este eu fără fi fie fiecare foarte fost în între la lui mai mea meu
        mulțumesc ne nici niciodată noastră noi nostru nu o pe pentru poate poți prin rog să sau se și sunt te
        toate tot trebuie un unei unui va vă""",
        verbs="""adaugă adăuga repară corectează folosește folosim utilizează face fă arată afișează creează
        schimbă modifică scrie șterge elimină actualizează rulează verifică explică caută găsește vreau ajută
        testează spune implementează funcționează deschide citește""",
    ),
    "hungarian": Language(
        letters="áéíóöőúüű",
        questions="hogyan mi mit mikor hol miért ki melyik milyen mennyi hány",
        stop_words="""a ahol akkor alatt ami amely amikor amit az azt be csak de egy el előtt én és ez ezt
        ezek fel ha hogy igen is itt kell kérem kérlek köszönöm között le legyen lehet lesz már még meg mert
        minden mindig mint most nagyon nélkül nem nincs ott pedig sem soha szia te után vagy van vannak
        volt""",
        verbs="""adj add hozzá javítsd javítani használd használj használunk csináld mutasd hozz létre
        változtasd módosítsd írj írd töröld távolítsd frissítsd futtasd ellenőrizd magyarázd keresd szeretném
        segíts teszteld mondd működik nyisd olvasd""",
    ),
}

# Each of these is known by its script, word by word.
BY_SCRIPT = {
    "russian": Language(
        questions="""как что когда где почему зачем кто куда откуда сколько какой какая какое какие какого
        каком какую каким каких чем чего""",
        stop_words="""а без более будет будем будут бы был была были было быть в вам вас ваш ведь весь во вот
        все всегда всего всех вы да давай даже для до должен должна должно должны его ее ей если есть еще ж же
        за здесь и из или им их к каждый ко которая которое которые который которых ли либо лишь меня между
        мне мной мог могу может можешь можно мой моя мы на над надо нам нами нас наш наша наше нашего нашей
        нашем наши наших не него нее нет ни нибудь никогда них ничего но ну нужен нужна нужно о об он она они
        оно от очень перед по под пожалуйста пока после потом потому поэтому при привет про просто с сам свой
        свои себе себя сейчас со спасибо так такая также такие такое такой там тебе тебя тем теперь то тогда
        того тоже только том тот тут ты у уже хотя через чтоб чтобы эта эти этим этих это этого этой этом этот
        эту я""",
        verbs="""добавить добавь исправить исправь починить почини использовать используй используем сделать
        сделай делать показать покажи создать создай изменить измени поменяй написать напиши удалить удали
        убрать убери обновить обнови запустить запусти запускать проверить проверь объяснить объясни найти
        найди хочу помочь помоги протестируй сказать скажи расскажи реализовать реализуй работать работает
        открыть открой прочитай посмотри дай""",
    ),
    "greek": Language(
        questions="πώς τι πότε πού γιατί ποιος ποια ποιο ποιοι ποιες ποιον πόσο πόσα πόσες",
        stop_words="""ακόμα αλλά αν από αυτά αυτή αυτό αυτός για δεν εγώ εδώ είναι εμείς ένα ένας ενώ εσύ
        ευχαριστώ έχει έχουμε έχουν έχω η ήταν θα κάθε και κατά μας με μετά μη μην μια μόνο μου μπορεί μπορείς
        να ναι ο οι όλα όπως όταν ότι όχι πάντα παρακαλώ πιο πολύ πρέπει πριν προς σας σε σου στα στη στην
        στις στο στον στους τα τη την της τις το τον του τους των τώρα χωρίς ως""",
        verbs="""πρόσθεσε προσθέτω διόρθωσε φτιάξε χρησιμοποίησε χρησιμοποιούμε κάνε κάνω δείξε δημιούργησε
        άλλαξε γράψε αφαίρεσε διάγραψε ενημέρωσε τρέξε έλεγξε εξήγησε βρες θέλω βοήθησε δοκίμασε πες
        λειτουργεί άνοιξε διάβασε""",
    ),
}

# Stop words above that English prose, names or code have too, so that they are a poor sign.
HOMOGRAPHS = """ad ai al ala ale algo allen alt ami ani ar ate att aux av avant az bare ben bin bis biz car
care cat cate chi ci co com come comment con cosa dal dan das deg del dell den der des die dies dig din dir
dit doit dont door dos dove du durante ed el ella em en encore era es est et eu fa far favor fel fi fie fra
fur ha han hat hay hem hier ho hon hun il im ind inn ins io ja jake jen kim las lo los ma mag mal man mar mas
med meg meme men mer mere met mi mia mig min mina mint mir mis mit mod mon mot mu nad nada nam nas ne nic nie
non nos nu num nun ob od om ons op opp os oss ou outro pa par para pas pe plus pod poi pour pro sa sans se
sedan seine sem sen ser ses si sig sim sin solo som son sta su sua sur ta tack tai take tam tata ted tem ten
tes ti til till toda todo todos ton tot toto tout tu uber um un uno ut va van var vi vid vil volt von vor war
wat wen wo ya yo za ze zu"""
