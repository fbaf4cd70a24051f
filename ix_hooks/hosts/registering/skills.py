"""The skills, as a host other than Claude Code needs them: it has no plugin root, and none of our agents."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from ix_hooks.hosts.installing import shipped_files

_PLUGIN_SKILLS = r"\$\{CLAUDE_PLUGIN_ROOT\}/skills/([\w-]+)/"
_NO_AGENTS = (
    "\n## Without the explorer agent\n\nThere is no `ix-hooks:ix-explorer` agent here. Where a step "
    "launches it, follow the role's brief yourself, or give it to a sub-agent.\n"
)


class Markdown(NamedTuple):
    front: str
    body: str

    @property
    def description(self) -> str:
        return self.front.partition("\ndescription: ")[2].partition("\n")[0]

    @property
    def portable_body(self) -> str:
        return self.with_arguments("what the user names")

    def with_arguments(self, placeholder: str) -> str:
        """Return the portable body, for a host that has its own way to say where the user's words go."""
        body = self.body.replace("$ARGUMENTS", placeholder)
        if "ix-explorer" in body:
            body += _NO_AGENTS
        return body


def read_markdown(file: Path) -> Markdown:
    _, front, body = file.read_text("utf-8").split("---\n", 2)
    return Markdown(front, body)


def skill_text(name: str, description: str, body: str, *further: str) -> str:
    return "\n".join(
        ["---", f"name: {name}", f"description: {json.dumps(description)}", *further, "---", body]
    )


def brief_with_method(file: Path) -> str:
    """Return a role's brief, with the method that the explorer agent would have known."""
    explorer = read_markdown(shipped_files() / "agents/ix-explorer.md")
    return f"{file.read_text('utf-8')}\n# Method\n{explorer.body}"


def with_brief_names(body: str) -> tuple[str, list[Path]]:
    """Make a body refer to its briefs by name alone, for a host in which they follow it. List them too."""
    reference = rf"`{_PLUGIN_SKILLS}([\w.-]+)`"
    briefs = [shipped_files() / "skills" / skill / name for skill, name in re.findall(reference, body)]
    return re.sub(reference, r'the section "\2" below', body), briefs


def portable_skills(folder: Path) -> dict[str, str]:
    """Return the files of the skills, by their path in a host's `folder` of skills."""
    files = {}
    for file in sorted(shipped_files().glob("skills/*/SKILL.md")):
        name, skill = file.parent.name, read_markdown(file)
        body = re.sub(_PLUGIN_SKILLS, lambda found: f"{folder.as_posix()}/{found[1]}/", skill.portable_body)
        files[f"{name}/SKILL.md"] = skill_text(
            name, skill.description, body, "disable-model-invocation: true"
        )
    for file in sorted(shipped_files().glob("skills/*/*-brief.md")):
        files[f"{file.parent.name}/{file.name}"] = brief_with_method(file)
    return files
