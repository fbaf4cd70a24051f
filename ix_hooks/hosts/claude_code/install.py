"""`ix-hooks setup claude-code`: the plugin, and the two permissions that it offers."""

from ix_hooks.core import settings
from ix_hooks.core.causes import ALLOW_SANDBOX, ALLOW_WRITE
from ix_hooks.core.config import editing
from ix_hooks.core.errors import IxError
from ix_hooks.hosts.claude_code import permissions, plugin, sandbox
from ix_hooks.hosts.claude_code.checks import check_host, check_sandbox, find_conflicts
from ix_hooks.hosts.installing import Setup

CHECKS = {"host": check_host, "sandbox": check_sandbox}


def install(setup: Setup) -> None:
    if not plugin.is_plugins_own_command():
        plugin.install(setup.hooks)
        setup.say("Installed the plugin in Claude Code. It starts with your next session.")
    elif setup.allow_remember is None and setup.allow_sandbox is None and setup.recommended is None:
        raise IxError(
            "this copy came with the plugin, which is installed already",
            "There is nothing to set up but --recommended, --allow-remember and --allow-sandbox",
        )
    _offer_rule(setup)
    _offer_sandbox_access(setup)
    for conflict in find_conflicts(plugin.installed_plugins()):
        setup.say(f"Warning: {conflict.detail}. {conflict.remedy}")


def remove(setup: Setup) -> None:
    was_installed = plugin.remove()
    permissions.withdraw()
    sandbox.withdraw()
    if was_installed:
        plugin.clear_traces()
        setup.say("Removed the plugin from Claude Code.")
    else:
        setup.say("The plugin was not installed in Claude Code.")


def _offer_rule(setup: Setup) -> None:
    is_wanted = setup.allow_remember
    if is_wanted is None and permissions.is_allowed():
        return
    if is_wanted is None:
        is_wanted = setup.confirm(
            "Let the model store facts for a project with `ix-hooks remember`, unasked?"
        )
    if is_wanted:
        permissions.allow()
        setup.say(f"Allowed {' and '.join(permissions.RULES)} in Claude Code's settings.")
        if not settings.AUTO_CAPTURE.is_given():
            editing.store(settings.AUTO_CAPTURE.key, True)
            setup.say("Switched auto_capture on, so the model is asked to store lasting facts.")
    elif is_wanted is None:
        setup.say("To have the model store lasting facts: ix-hooks setup claude-code --allow-remember")
    else:
        permissions.withdraw()


def _offer_sandbox_access(setup: Setup) -> None:
    is_wanted = setup.allow_sandbox
    if is_wanted is None and sandbox.is_enabled():
        is_wanted = setup.allow_remember  # the rule alone would approve a command that cannot work
    if is_wanted is None and sandbox.was_granted():
        is_wanted = True  # an upgrade may have more files to protect
    if is_wanted is None and (not sandbox.is_enabled() or sandbox.is_writable()):
        return
    if is_wanted is None:
        is_wanted = setup.confirm(
            "Claude Code's sandbox stops `ix-hooks remember` and `lessons add`. "
            f"Let every sandboxed command write the memory and lessons in {sandbox.directory()}?"
        )
    if is_wanted:
        sandbox.grant()
        setup.say(
            f"Sandboxed commands may write memory and lessons: {ALLOW_WRITE} lists {sandbox.directory()}."
        )
    elif is_wanted is None:
        setup.say(
            f"Claude Code's sandbox stops `remember` and `lessons add`. To let them write: {ALLOW_SANDBOX}"
        )
    else:
        sandbox.withdraw()
