"""A stand-in for the `ix` executable, in three generations: `0.9`, `0.12` and `next`.

It answers from a fixed graph of tests/support/shop.py. Like the real one it rejects unknown commands and
flags, and matches names loosely. As 0.9 it also answers for an unknown project from the default workspace,
prefers an import to the function that it imports, and takes a file for another of the same name.
tests/support/ix.py installs it.

The search and pre-edit hints, and the commands that take a target, were also run with the real command line
and parser of Ix 0.9.3, over a stand-in server. No later version was run.
"""

import json
import os
import sys
import time

HERE = os.path.dirname(os.path.abspath(sys.argv[0]))
with open(os.path.join(HERE, "state.json")) as file:
    STATE = json.load(file)
OLD, NEXT = STATE["generation"] == "0.9", STATE["generation"] == "next"

CHOICE = "kind= path= pick="
CHOICE_OF_EDGES = "kind= pick=" if OLD else CHOICE
# Each command's flags (`=` takes a value, `!` is required) and operand (`1` is required, `?` optional).
COMMANDS = {
    **dict.fromkeys(("callers", "callees", "imports", "imported-by"), f"1 {CHOICE_OF_EDGES} limit="),
    **dict.fromkeys(("locate", "explain", "overview"), f"1 {CHOICE}"),
    "read": f"1 {CHOICE}" + " all" * (not OLD),
    "depends": f"1 {CHOICE} depth= cap=",
    "impact": f"1 {CHOICE_OF_EDGES} depth= limit=",
    "trace": f"1 {CHOICE} upstream downstream to= depth= cap=",
    "status": "root=",
    "map": "? silent",
    "inventory": "kind=! path= limit=",
    "text": "1 limit= path= language=",
    "search": "1 limit= kind= language= path=",
    "rank": "by=! kind=! top= path= exclude-path=",
    "smells": "list" + " limit= wait" * NEXT,
    "subsystems": "? list detailed limit= level= explain pick=",
    "stats": "",
    "briefing": "",
    "context": "?" if OLD else "from-issue=! lean",
    **({} if OLD else {"hook": "1 budget= graph-root= worktree="}),
}
# Name, kind, path, first and last line, container.
GRAPH = [
    ("cart.py", "file", "shop/cart.py", 0, 0, ""),
    ("checkout.py", "file", "shop/checkout.py", 0, 0, ""),
    ("cart_total", "function", "shop/cart.py", 1, 2, "cart.py"),
    ("Basket", "class", "shop/cart.py", 5, 11, "cart.py"),
    ("add_item", "method", "shop/cart.py", 9, 11, "Basket"),
    ("unused_helper", "function", "shop/cart.py", 14, 15, "cart.py"),
    ("checkout", "function", "shop/checkout.py", 4, 6, "checkout.py"),
    ("describe", "function", "shop/checkout.py", 9, 10, "checkout.py"),
    ("describe", "function", "reports/report_0.py", 4, 5, "report_0.py"),
    *STATE.get("nodes", ()),
]
if OLD:  # a node for each name that a file imports
    GRAPH += [(name, "module", "shop/checkout.py", 1, 1, "") for name in ("cart_total", "Basket")]
NODES = [
    {"id": f"{index:08x}-0000-4000-8000-00000000abcd", "name": name, "kind": kind, "path": path, "rest": rest}
    for index, (name, kind, path, *rest) in enumerate(GRAPH)
]
CALLS = [(NODES[8], 5, "return cart.cart_total([])"), (NODES[6], 6, "return cart_total(basket.items)")]


def end(status, record=None, complaint=""):
    if record is not None and FLAGS.get("format") == "json":
        print(json.dumps(record, indent=2 if OLD else None))
    elif record is not None and "error" in record:
        if FLAGS.get("format") == "llm":
            print(f'error code={record["error"]} message="{record["message"]}"')
        else:
            complaint = record["message"]
    elif record is not None:
        print(f"{COMMAND} as {FLAGS.get('format', 'text')} {OPERAND or ''}")
    print(f"\x1b[31m{complaint}\x1b[0m" if complaint else "", file=sys.stderr)
    sys.exit(status)


def parse(words):
    if COMMAND not in COMMANDS:
        reject(f"unknown command '{COMMAND}'")
    spec = COMMANDS[COMMAND].split() + ["format="] * (COMMAND != "hook")
    known = {entry.rstrip("=!"): entry for entry in spec if entry not in "1?"}
    operands = []
    while words:
        word = words.pop(0)
        if word == "--":
            operands += words
            break
        if not word.startswith("-"):
            operands.append(word)
        elif word[2:] not in known:
            reject(f"unknown option '{word}'")
        else:
            FLAGS[word[2:]] = words.pop(0) if "=" in known[word[2:]] else True
    for flag in (flag for flag, entry in known.items() if "!" in entry and flag not in FLAGS):
        reject(f"required option '--{flag}' not specified")
    if not ("1" in spec) <= len(operands) <= ("1" in spec or "?" in spec):
        reject("wrong number of arguments")
    if FLAGS.get("format", "text") not in ("text", "json", "llm"):
        reject("unknown format")
    if COMMAND == "subsystems" and "limit" in FLAGS and not {"list", "detailed"} <= FLAGS.keys():
        reject("--limit needs --list --detailed")
    if FLAGS.get("by", "callers") not in ("dependents", "callers", "importers", "members"):
        reject("unknown metric")
    return operands[0] if operands else None


def reject(why):
    note("rejected", why)
    end(1, complaint=f"error: {why}")


def note(name, value):
    with open(os.path.join(HERE, name), "a") as file:
        file.write(json.dumps(value) + "\n")


def leave_a_child():
    """It holds our pipes, as a wrapper script's child does."""
    if child := os.fork():
        note("children", child)
    else:
        time.sleep(60)
        os._exit(0)


def pick(node, *keys):
    return {key: node[key] for key in keys or ("id", "name", "kind", "path") if key in node}


def best_of(nodes):
    """Those that 0.9 cannot choose among, and how it chose. Its commands differ in what they prefer."""
    scores = {"class": -7, "module": -3}
    nodes = sorted(nodes, key=lambda node: scores.get(node["kind"], -1))
    top = [node for node in nodes if scores.get(node["kind"]) == scores.get(nodes[0]["kind"])]
    if len(top) == 1:
        return top, {}
    preferred = [node for node in top if node["kind"] == ("function" if COMMAND == "locate" else "method")]
    if len(preferred) == 1:
        return preferred, {"resolutionMode": "preferred-kind"}
    return nodes[:8], {}


def resolve_as_old(target):
    """0.9 looks for an id or a file before it applies any flag, and `read` knows no ids."""
    if found := [n for n in NODES if n["id"] == target and COMMAND != "read"]:
        return {key: value for key, value in found[0].items() if key != "path" or COMMAND == "locate"}, {}
    files = [n for n in NODES if n["kind"] == "file" and n["name"] == os.path.basename(target)]
    if found := [n for n in files if n["path"].endswith(target)]:
        return found[0], {}
    return (files[0], {"resolutionMode": "scored"}) if files else None


def resolve(target, kind=None):
    """The node, and what a reply adds about how it was chosen."""
    if OLD and (chosen := resolve_as_old(target)):
        return chosen
    nodes = [n for n in NODES if FLAGS.get("path", "") in n["path"] and kind in (None, n["kind"])]
    found = [n for n in nodes if target.lower() in (n["name"].lower(), n["kind"] == "file" and n["path"])]
    found += [n for n in nodes if n["id"] == target and not OLD]
    found, how = best_of(found) if OLD else (found, {})
    loose = [n for n in nodes if n["name"].startswith(target)][:1]
    if "pick" in FLAGS and len(found) > 1:
        found = found[int(FLAGS["pick"]) - 1 :][:1]
    if len(found) == 1 or (loose and not found):
        return (found or loose)[0], how if found else {"resolutionMode": "scored"}
    is_strict = os.environ.get("IX_STRICT_TARGETS") == "1" and not STATE.get("lenient")
    if NEXT and not is_strict:
        return (found[0], {"resolutionNotices": ["guessed"]}) if found else end(0, {"textMatches": []})
    code = "ambiguous_target" if found else "unresolved_target"
    candidates = {"candidates": [pick(n) for n in found]} if found else {}
    record = {"error": code, "message": f"Cannot resolve {target}", **candidates}
    status = 0 if OLD else (2 if found else 3) if NEXT else 1
    if COMMAND == "locate":
        mode = "ambiguous" if found else "none"
        newer = {} if OLD else {"code": code} if found else record
        end(
            status,
            {"resolvedTarget": None, "resolutionMode": mode, "systemPath": None, **candidates, **newer},
        )
    if COMMAND == "read" and found and not NEXT:
        end(0, {"targetType": "ambiguous-symbol", **candidates})
    is_printed = not OLD or FLAGS.get("format") == "llm"
    return end(status, record if is_printed else None, record["message"])


def callers(node):
    calls = CALLS if node["id"] == NODES[2]["id"] else CALLS[:1] if node["kind"] == "method" else []
    if COMMAND == "callers" and not calls:
        hit = {
            "kind": "text-match",
            "path": "shop/cart.py",
            "line": node["rest"][0],
            "attrs": {"snippet": "def"},
        }
        summary = {"candidatesFound": 1, "candidatesReturned": 1}
        return {"results": [hit], "resultSource": "text", "summary": summary}
    results = [
        pick(n)
        if OLD
        else {**pick(n, "name", "kind", "path"), "site": {"path": n["path"], "line": line, "snippet": code}}
        for n, line, code in (calls if COMMAND == "callers" else [])
    ]
    summary = {"total": len(results), "resolved": len(results), "unresolved": 0}
    summary |= {} if OLD else {"shown": len(results), "truncated": False}
    return {"results": results, "resultSource": "graph", "summary": summary}


def about_target():
    if COMMAND == "read" and ":" in OPERAND:
        return {"targetType": "file-range", "path": OPERAND.partition(":")[0], "content": "..."}
    if OLD and COMMAND == "read" and OPERAND == "checkout":  # a file's stem wins over a definition
        return {"targetType": "filename-match", "path": "shop/checkout.py", "content": "..."}
    node, how = resolve(OPERAND, None if COMMAND == "trace" else FLAGS.get("kind"))
    start, last, container = node["rest"]
    # Every reply warns of a guess, but only some say how the name was matched.
    notices = {key: how[key] for key in how if key == "resolutionNotices"}
    mode = {"resolutionMode": how.get("resolutionMode", "exact")}
    if COMMAND == "locate":
        outer = {"name": container, "kind": "file" if "." in container else "class"}
        place = {"lineRange": {"start": start, "end": last}, "container": outer} if start else {}
        stale = {"stale": True} if STATE.get("stale") else {}
        return {"resolvedTarget": pick(node), **how, **place, **stale, "hasMapData": False}
    if COMMAND == "read":
        source = {**pick(node, "path", "kind"), "content": "...", "symbol": node["name"]}
        return {"targetType": "symbol", **source, **notices}
    if COMMAND == "trace" and "to" in FLAGS:
        goal = resolve(FLAGS["to"])[0]
        return {"mode": "path", "from": pick(node, "name"), "to": pick(goal, "name"), **notices}
    if COMMAND == "trace":
        return {"mode": "directional", "target": pick(node, "name", "kind", "path"), **notices}
    if COMMAND == "overview":
        return {"resolvedTarget": pick(node, "id", "kind", "name"), **mode, **pick(node, "path"), **notices}
    if COMMAND == "explain":
        return {"resolvedTarget": pick(node, "kind", "name"), "facts": pick(node, "path"), **notices}
    if COMMAND == "depends":
        return {"resolvedTarget": pick(node, "name", "kind", "path"), "tree": [], **notices}
    if COMMAND == "impact":
        used = 4 * (node["name"] == "cart.py")
        summary = {
            "members": 3,
            "directImporters": used,
            "directDependents": 0,
            "memberLevelCallers": used + 2,
        }
        return {
            **notices,
            "resolvedTarget": pick(node, "kind", "name"),
            "riskLevel": "medium",
            "summary": summary | ({"dependents": used + 1} if NEXT else {}),
            "topImpactedMembers": [{"name": "cart_total", "kind": "function", "callerCount": used + 2}],
        }
    listed = callers(node)
    target = {"resolvedTarget": (pick(node) if OLD else pick(node, "kind", "name", "path")) | mode}
    # Whether a later fallback to text names its target is not known, so nothing may depend on it.
    return {**listed, **(target if OLD or listed["resultSource"] == "graph" else {}), **notices}


def context():
    if not FEED.strip():
        end(1, {"error": "empty_issue", "message": "The issue is empty"})
    if "cart_total" not in FEED:
        return {
            "kind": "issue_lean",
            "confidence": "low",
            "reason": "none",
            "startingPoints": [],
            "alsoRanked": [],
        }
    start = {**pick(NODES[2], "name", "kind", "path"), "lineStart": 1, "lineEnd": 2}
    also = [{"path": "shop/checkout.py", "score": 3.2}]
    return {"kind": "issue_lean", "confidence": "high", "startingPoints": [start], "alsoRanked": also}


def answer():
    is_mapped = FLAGS.get("root", os.getcwd()) in STATE["mapped"]
    if COMMAND == "status":
        when = "2026-01-02T03:04:05.000Z" if is_mapped else None
        record = {"backend": "ok", "currentRev": 7 * is_mapped, "lastIngestAt": when, "staleFiles": 0}
        return record | ({} if OLD else {"graphCompleted": is_mapped, "mapCompleted": None})
    if COMMAND == "map":
        if not os.path.isdir(OPERAND or "."):
            end(1, complaint="Map path is not a directory")
        return end(0, complaint="map: 8 files") if "silent" in FLAGS else {"file_count": 8, "map_rev": 7}
    if not is_mapped and not OLD:
        end(4 if NEXT else 1, {"error": "workspace_not_mapped", "message": "Not mapped", "dir": os.getcwd()})
    if COMMAND == "context":
        return context()
    if COMMAND == "inventory":
        paths = ["reports/shop/old.py", "shop/cart.py", "shop/checkout.py"]
        files = [{"path": p, "items": [os.path.basename(p)]} for p in paths if FLAGS.get("path", "") in p]
        return {
            "byFile": files,
            **({"total": len(files)} if OLD else {"shown": len(files), "truncated": False}),
        }
    if COMMAND == "subsystems" and OPERAND not in (None, "Shop"):
        end(1, {"error": "unknown_target", "message": f"No region {OPERAND}"})
    if "pick=" in COMMANDS[COMMAND] and COMMAND != "subsystems":
        return about_target()
    empty = {"smells": "candidates", "subsystems": "regions", "search": "results", "rank": "results"}
    return [] if COMMAND == "text" else {empty[COMMAND]: []} if COMMAND in empty else {"nodes": {"total": 9}}


COMMAND, FLAGS, OPERAND, FEED = sys.argv[1], {}, None, sys.stdin.read()
variables = {name: value for name, value in os.environ.items() if name.startswith(("IX_", "NO_"))}
note("calls", {"argv": sys.argv[1:], "cwd": os.getcwd(), "env": variables, "stdin": FEED})
if COMMAND == "--version":
    print("0.9.3" if OLD else "0.13.0" if NEXT else "0.12.1")
    sys.exit()
OPERAND = parse(sys.argv[2:])
if COMMAND in STATE.get("hangs", ()) or STATE.get("leaves_child"):
    leave_a_child()
    time.sleep(0 if STATE.get("leaves_child") else 60)
if OLD and FLAGS.get("format") == "json" and STATE.get("noisy"):
    print("[notice] Welcome to Ix")
if COMMAND == "hook":
    if OPERAND != "claude-post-edit":
        reject(f"unknown command '{OPERAND}'")
    if not STATE.get("down") and json.loads(FEED)["tool_name"] in ("Edit", "Write", "Bash"):
        said = {"hookEventName": "PostToolUse", "additionalContext": "Ix: you changed cart_total\n  checkout"}
        print(json.dumps({"hookSpecificOutput": said}))
    sys.exit()
if COMMAND == "briefing" and "briefing" not in STATE:
    end(1, complaint="The briefing command requires Ix Pro")
if STATE.get("down") and COMMAND != "text":
    end(1, {"error": "backend_unreachable", "message": "fetch failed"} if NEXT else None, "fetch failed")
if COMMAND == "text" and OPERAND.count("(") != OPERAND.count(")"):
    end(1, complaint="regex parse error")  # ripgrep's
if COMMAND == "text" and OPERAND.startswith("-"):  # no version is known to have mended this
    reject("rg takes the pattern for its own flags")
if COMMAND == "briefing":
    print(STATE["briefing"])
    sys.exit()
end(0, answer())
