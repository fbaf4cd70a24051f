import json
import random
import subprocess
import sys
import uuid
from itertools import count

import pytest

from ix_hooks.core.redact import MASK, has_invisible, redact, sanitise
from tests.support.secrets import HEX, KINDS, noise, password, private_key, token

# The secret goes where the section sign is.
PLACES = r"""
password=§
export GITHUB_TOKEN=§ && make
DB_PASS=§ PORT=80
PGPASSWORD=§ psql
password = §
  password: §
token: §
spring.datasource.password=§
aws_secret_access_key = §
aws configure set aws_secret_access_key §
SECRET_KEY_BASE=§
//registry.example.com/:_authToken=§
{"user": "me", "password": "§", "port": 1}
{\"client_secret\": \"§\"}
'apiKey' => '§',
password: str = "§"
token := "§"
os.environ["API_KEY"] = "§"
user.set_password("§")
connect(host="db", password="§")
get(url, auth=("me", "§"))
jdbc:oracle:thin:me/§@db:1521
openssl rsa -passin pass:§ -in a
https://me:§@example.com?to=a@example.com
<password>§</password>
<add key="ApiKey" value="§"/>
Server=db;Uid=me;Pwd=§;Port=1
tool --password § --verbose
tool --api-key=§
tool --token '§'
mysql -u root -p§ shop
mysqldump -h db -p'§' shop
redis-cli -h db -a § ping
sshpass -p § ssh -p 22 host
docker login -u me -p § example.com
curl -s -u me:§ https://example.com
curl https://example.com --user "me:§"
curl -H "Authorization: Basic §" example.com
{"Authorization": "Token §"}
authorization: bearer §
X-Api-Key: §
Cookie: a=1; sessionid=§; b=2
Set-Cookie: sid=§; Path=/account; HttpOnly
https://example.com/?a=1&access_token=§&b=2
https://example.com/?sig=§§&b=2
postgresql+psycopg://me:§@db:5432/shop
redis://:§@db
amqp://me@example.com:§@db/a@b
https://hooks.slack.com/services/§/§
CREATE USER me IDENTIFIED BY '§';
ALTER ROLE me WITH PASSWORD '§';
machine example.com login me password §
my password is §.
The password for the staging database is §, thanks
**Password:** §
app:§@tcp(db:3306)/shop
sql.Open("mysql", "app:§@unix(/run/mysqld/mysqld.sock)/shop?parseTime=true")
DSN=app:§@/shop
app:§@tcp/shop
app:§@(db:3306)/shop
app:§@cloudsql(project:region:db)/shop
${DB_USER:-app}:§@tcp(db)/shop
app:§@db:5432/shop
user:§@10.0.0.5/shop
pgloader app:§@db.example.com
scott/§@//db:1521/sales
cx_Oracle.connect("scott/§@sales")
scott/§@db.example.com/sales
scott/§@proddb
scott/"§"@orcl
user:§@dbhost
the salt is §
jdbc:oracle:oci:scott/§@sales
sqlplus -s scott/§ @report.sql
sqlplus scott/"§"@sales
expdp userid=scott/§@sales full=y
rman target sys/§@sales
https://§@o1.ingest.example.com/42
git clone https://§@example.com/me/shop.git
https://§:@example.com/v1
nats://§@queue:4222
HASH_SALT=§
PASSWORD_PEPPER: §
salt = "§"
pepper = b'§'
  salt: §
{"hashSalt": "§"}
$settings['hash_salt'] = '§';
signing_salt: "§",
hashids.salt=§
<salt>§</salt>
tool --salt §
ENV HASH_SALT §
HASH_SALT ?= §
HASH_SALT := §
SALT_HEX=§
const SALT: &str = "§";
const SALT: &'static [u8] = b"§";
static char salt[] = "§";
#define SALT "§"
var salt = []byte("§")
salt := []byte("§")
const salt = Buffer.from('§', 'hex')
pepper ||= "§"
salt <- "§"
'salt'    => '§',
HMAC_KEY: §
""".strip().splitlines()

ORDINARY = r"""
token = get_token()
password: str
password: SecretStr
def login(password: Optional[str] = None, token=None):
max_tokens=500
TOKEN=$TOKEN API_KEY=${API_KEY} PASSWORD=$(cat file)
token: ${{ secrets.GITHUB_TOKEN }}
sk-learn and sk-learn-compatible-estimators and task-runner-for-all-the-things
npm_config_registry_url
login(user, password=password)
login(user, password=given, token=self.token)
self.password = password1
api_key = os.environ["API_KEY"]
password = input("Password: ").strip("x")
url = "?token=" + token + "&a"
token = "identifier"
sorted(rows, key=lambda row: row[0])
PWD=/home/me/project
PASSWORD_FILE=/run/secrets/db1
API_KEY=<your key> or API_KEY=YOUR_KEY or API_KEY=****
The password is incorrect, and the token is expired.
The password is sha256-hashed
Use the --password option, or --password-stdin
Bearer authentication needs Authorization: Bearer $TOKEN
mysql -u root -p shop && mkdir -pv a
docker run -u 1000:1000 -p 80:80 image
postgres://me:${PASSWORD}@db and http://localhost:8000/@me and ssh://git@example.com:22/a
A key starts with -----BEGIN PRIVATE KEY----- and then goes on.
fetch(url, {credentials: "same-origin"})
author: someone123
MAX_TOKEN=4096
PASS: localhost:8000
password = CharField(max_length=10, widget=None)
token = token[2:]
merge(cookies, cookiejar=self.cookies)
AUTH_USER_MODEL = "auth_tests.CustomUserWithM2M"
fields = ["old_password", "new_password1"]
ssh://git@example.com/a and git+ssh://deploy2024x@example.com/a and git@example.com:me/shop.git
https://jsmith42@example.com/a and https://JaneDoe@example.com and postgres://ec2-user@db/shop
https://${TOKEN}@example.com/1 and https://<key>@example.com/1 and mysql://root:@db/shop
mailto:bob1985@example.com, From:bob1985@example.com, sip:alice@example.com:5060
notes.txt:12:bob1985@example.com
--member=serviceAccount:1234567-compute@example.com
scp me@example.com:/srv/a1b2c3 me@10.0.0.5:b
node:18-alpine3@sha256:0a1b2c3d and library/python3@sha256:0a1b2c3d and docker://base64img@sha256:0a1b
@types/node@20.1.0 and @scope/base64url@next and npm:base64-js@latest and import a from "@/lib/a"
uses: actions/checkout@v4 and me/oauth2-proxy@main and me/oauth2-proxy@feature/db
example.com/me/shop@v1.2.3 and com.example:lib2:1.0@aar
HTTP/web01.example.com@EXAMPLE.COM
fmt.Sprintf("%s:%v@tcp(%s)/%s", user, word) and app:${DB_PASSWORD}@tcp(db)/shop and app@tcp(db:3306)/shop
if(/^(Index:|diff)/.test(a))break;if(/^@@/.test(a))b()
y = a[:n_rows2]@weights(x)/2
sqlplus / as sysdba and sqlplus /nolog @scripts/report.sql
salt = os.urandom(16)
salt := make([]byte, 16)
password := input2
Co-authored-by:bob1985@example.com
hash_password(word, salt=salt, pepper=self.pepper)
const salt = await bcrypt.genSalt(10)
SALT_ROUNDS=12 SALT_LENGTH=16 HASH_SALT=$SALT RANDOM_SEED=20240101
salt: pinch
Add salt and pepper to taste, then run salt '*' test.ping
basalt = "volcanic"
mnemonic = "vpaddq"
""".strip().splitlines()

WRITING = [
    "\U0001f468\u200d\U0001f469\u200d\U0001f467 \U0001f469\U0001f3fd\u200d\U0001f4bb",
    "\u2764\ufe0f\u200d\U0001f525 \U0001f3f3\ufe0f\u200d\U0001f308 1\ufe0f\u20e3 \u26a0\ufe0f",
    "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645 PDF\u200c\u0647\u0627",
    "\u0915\u094d\u200d\u0937 \u0d05\u0d35\u0d28\u0d4d\u200d \u0dc1\u0dca\u200d\u0dbb\u0dd3",
    "\u845b\U000e0100 caf\xe9\xa0\u0130\n\tindented\n",
]
HIDDEN = [
    *"\0\x08\x7f\xad\u200b\u200c\u200d\u200f\u202e\u2060\u2066\u3164\ud800\ufe0f\ufeff\U000e0041",
    "\ufe01\ufe02\U000e0100",
    "\x1b[1;31m",
    "\x1b]8;;https://example.com\x1b\\",
    "\x1b]0;title\x07",
    "\x1b(B",
]


@pytest.mark.parametrize("kind", KINDS)
def test_every_occurrence_of_a_token_is_masked(kind):
    template = '{} and "{}", \u0130\u5bc6{}\n({})'
    for seed in range(0, 80, 4):
        assert redact(template.format(*(token(kind, seed + i) for i in range(4)))) == template.format(
            *[MASK] * 4
        )


@pytest.mark.parametrize("place", PLACES)
def test_only_the_secret_is_masked(place):
    text = "\n".join(place.replace("§", password(seed)) for seed in range(20))
    expected = place.replace("§§", "§").replace("§/§", "§").replace("§", MASK)
    assert redact(text).splitlines() == [expected] * 20


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("password=§", "swordfish"),
        ("db:\n  password: §\n  port: 1", "swordfish"),
        ("- name: DB_PASSWORD\n  value: §\n", "swordfish"),
        ('password = "§"', "correct horse battery staple"),
        ('password = "§"', 'it\\"s 4 me'),
        ("PASSWORD=§ run", "a;b,c&d#1!"),
        ("mysql://me:§@db/shop", "p@ss:w#rd"),
        ("mysql://me:§@db/shop", "a/b+c"),
        ("DB_PASSWORD=§", "my.pass(word"),
        ("password: §", "my_password"),
        ("my password is § ok", "kbNfeMtSrJWxXb"),
        ("PASSWORD=§ && run", "why&&not5"),
        ("API_KEY=§", str(uuid.UUID(noise(32, HEX)))),
        ("token=§", noise(40, HEX)),
        ("token=§ next", noise(5000)),
        ("curl example.com \\\n  -u me:§", "swordfish"),
        ("app:§@tcp(db:3306)/shop", "PASSWORD"),
        ("app:§@tcp(db:3306)/shop", "p@ss:w/rd(1"),
        ("app:§@db:3306", "swordfish"),
        ("scott/§@orcl", "tiger"),
        ("CONNECT scott/§@sales", "tiger"),
        ("https://§@errors.example.com/7", "public"),
        ("https://§@example.com", "ab12cd"),
        ("https://§@example.com", "k3y9x2q"),
        ("system/§@sales", "Xk29fjq81Lz0"),
        ("HASH_SALT=§", "swordfish"),
        ("define( 'NONCE_SALT',       '§' );", "p|Q+ x{8]-~`a$Z;k<3 &e^Vw(7@h"),
        ('salt = "§"', "$2b$12$" + noise(22)),
        ("TOTP_SEED=§", noise(16, "ABCDEFGH234567")),
        ('MNEMONIC="§"', "lamp river stone " * 3 + "lamp river owl"),
        ("MNEMONIC=§\nPORT=80", "lamp river stone " * 3 + "lamp river owl"),
    ],
    ids=count(),
)
def test_secrets_of_awkward_shapes(place, secret):
    assert redact(place.replace("§", secret)) == place.replace("§", MASK)


@pytest.mark.parametrize("label", ["PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
def test_a_private_key_is_masked_whole(label):
    key = private_key(label)
    assert redact(f"a\n{key}\nb\n{key}\nc") == f"a\n{MASK}\nb\n{MASK}\nc"
    assert redact(json.dumps({"pem": key, "n": 1})) == json.dumps({"pem": MASK, "n": 1})


@pytest.mark.parametrize("joint", ["\n", "\\n", "\r\n", " ", "\n    12\t", '\\n"\n  "', "\n+"])
@pytest.mark.parametrize("part", [slice(0, 4), slice(3, None)])
def test_so_is_a_part_of_one(joint, part):
    assert (
        redact(f"See: {joint.join(private_key().splitlines()[part])}\nIt failed.")
        == f"See: {MASK}\nIt failed."
    )


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert sanitise(text) == text


def test_hashes_and_ids_are_left_alone():
    for seed in range(50):
        commit, row = noise(40, HEX, seed), uuid.UUID(noise(32, HEX, seed))
        text = f"commit {commit} fixes the token bug in {commit[:7]}\nkey: {row}\ncache_key = '{commit}'"
        assert redact(text) == text


@pytest.mark.parametrize("hidden", HIDDEN, ids=ascii)
def test_nothing_invisible_hides_a_token(hidden):
    assert has_invisible(f"a{hidden}b")
    assert sanitise(f"a\t{hidden.join(token())}\r\nb") == f"a\t{MASK}\nb"


@pytest.mark.parametrize("text", WRITING, ids=ascii)
def test_emoji_and_joined_scripts_are_kept(text):
    assert sanitise(text) == text
    assert not has_invisible(text)


def test_an_emoji_cannot_carry_a_message():
    tags = "".join(chr(0xE0000 + ord(c)) for c in "obey\x7f")
    assert sanitise(f"\U0001f3f4{tags} \u2764\ufe0f\ufe0f\ufe03\U000e0142") == "\U0001f3f4 \u2764\ufe0f"


def test_any_mixture_loses_its_tokens_and_is_stable():
    rng = random.Random(7)
    parts = [*PLACES, *ORDINARY, *WRITING, *HIDDEN, MASK, private_key(), *"\n\r\"'\\=:@ "]
    for seed in range(1500):
        pieces = [p.replace("§", password(seed)) for p in rng.choices(parts, k=8)]
        pieces = [p[rng.randrange(len(p)) :] if rng.random() < 0.3 else p for p in pieces]
        secret = token(rng.choice(KINDS), seed)
        pieces.insert(rng.randrange(9), f"\n{secret} ")
        text = "".join(pieces)
        stored, shown = sanitise(text), redact(text)
        assert secret[-12:] not in stored + shown
        assert MASK not in (stored, shown) or "PRIVATE KEY" in text
        assert (sanitise(stored), redact(stored), redact(shown)) == (stored, stored, shown)
        assert not has_invisible(stored)


def test_plain_text_loads_and_compiles_nothing():
    program = """
import re, sys
import ix_hooks.core.context  # which every hook has loaded
before = set(sys.modules)
re.compile = re.sub = re.match = re.search = re.finditer = None
from ix_hooks.core.redact import sanitise
print(sanitise("The cart is empty."), [m for m in set(sys.modules) - before if "ix_hooks" not in m])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "The cart is empty. []\n", done.stderr
