"""What the annotated examples of Vue, Svelte and Astro cannot show."""

import pytest

from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.mentions.read import candidates
from tests.support.graphs import exported

TEXT = "export function clip() {}\nexport const focus = {}\n"


def sites(repo, path):
    edges = [row for row in exported(repo.path) if row["type"] == "edge" and row["file"] == path]
    return {(row["line"], row["name"], row["target_file"]) for row in edges if row["relation"] != "import"}


def test_tags_attributes_and_directives_in_kebab_case(box):
    page = """<script setup>
import BookCover from './book-cover.vue'
import { focus as vAutoFocus } from './text'
</script>
<template>
  <book-cover
    side-note="a"
    v-auto-focus
  />
</template>"""
    cover = "<script>export default { props: ['side-note'] }</script>"
    repo = box.repo({"Page.vue": page, "book-cover.vue": cover, "text.js": TEXT}, git=False)
    expected = {
        (6, "BookCover", "book-cover.vue"),
        (7, "sideNote", "book-cover.vue"),
        (8, "vAutoFocus", "text.js"),
    }
    assert sites(repo, "Page.vue") == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "A.vue",
            "<script setup>\nimport { clip } from './text'\n</script>\n<template>é {{ clip() }}</template>",
        ),
        ("A.svelte", "<script>\nimport { clip } from './text'\n// é</script>\n<p>é {clip()}</p>"),
        ("A.astro", "---\nimport { clip } from './text'\n---\n<p>é {clip()}</p>"),
    ],
)
def test_a_file_as_windows_saves_it(box, path, text, encoding):
    repo = box.repo({path: text.replace("\n", "\r\n").encode(encoding), "text.js": TEXT}, git=False)
    assert sites(repo, path) == {(4, "clip", "text.js")}


def test_a_faulty_expression_costs_only_itself():
    text = (
        "<template>\n<p :a='[shorten(' />\n{{ clip() }}</template>\n<script setup>function clip() {}</script>"
    )
    facts = facts_of("A.vue", text)
    assert facts.problem.startswith("syntax error")
    assert [sites for (name, _, _), sites in facts.references.items() if name == "clip"] == [[(3, "A")]]
    assert ("shorten", "name") in candidates("A.vue", text, facts)[0]


def test_the_names_in_a_pug_template_are_mentions():
    text = '<template lang="pug">\np {{ clip() }}\n</template>\n<script setup>function clip() {}</script>'
    facts = facts_of("A.vue", text)
    assert not facts.problem
    assert 2 in candidates("A.vue", text, facts)[0]["clip", "name"]


def test_jsx_in_a_plain_script_may_have_a_class():
    assert not facts_of("A.vue", "<script>export default { render: () => <i class={a} /> }</script>").problem


def test_what_the_commands_say_of_components(box):
    repo = box.repo(
        {
            "server/desk.js": "export class Desk {}\n",
            "src/router.js": "export const routes = [{ component: () => import('./Desk.vue') }]\n",
            "src/Desk.vue": "<script>\nexport default { mounted() {} }\n</script>\n",
            "src/Unused.vue": "<script setup>\nfunction stash() {}\n</script>\n",
            "src/pages/Home.vue": "<script>\nexport default { mounted() { other.stash() } }\n</script>\n",
        }
    )
    # A name keeps the meaning that it has in scripts.
    assert "server/desk.js" in repo.cli("callers", "Desk").stdout
    assert [row["path"] for row in repo.json("callers", "Desk.mounted")["results"]] == ["src/router.js"]
    assert not repo.json("callers", "Home.mounted")["complete"]
    assert repo.json("callers", "stash")["complete"]
    smells = repo.cli("smells").stdout
    assert "src/Unused.vue" in smells
    assert "Home.vue" not in smells


def test_an_icon_is_not_minified_and_end_tags_may_be_left_out(box):
    page = "<script>import Icon from './Icon.svelte'</script>" + "<tr><td>a<td>b" * 500 + "\n<Icon />"
    repo = box.repo({"Page.svelte": page, "Icon.svelte": f"<path d='{'M0 0 ' * 900}' />"}, git=False)
    assert sites(repo, "Page.svelte") == {(2, "Icon", "Icon.svelte")}
