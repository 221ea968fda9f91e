"""Says what became of a write. A refused one makes the command fail, unless a program reads the JSON."""

from argparse import Namespace

from reverie.v1.memory_pb2 import RememberResponse, RevertResponse, UpdateResponse
from reverie_cli.rendering import home_of
from reverie_cli.terminal import say, say_reply, warn_each

_WAITS = "waits for review as {id}; `reverie review` shows it."
_REMEMBERED = {
    "created": "Remembered {id} ({home}).",
    "merged": "Updated {id} ({home}).",
    "duplicate": "Already remembered as {id} ({home}).",
    "pending": f"Not remembered yet: it {_WAITS}",
    "rejected": "Not remembered.",
}
_EDITED = {
    "merged": "Updated {id}.",
    "duplicate": "Nothing changed.",
    "pending": f"Not changed yet: the edit {_WAITS}",
    "rejected": "Not changed.",
}


def report_write(args: Namespace, reply: RememberResponse) -> int:
    return _report(args, reply, _REMEMBERED)


def report_edit(args: Namespace, reply: UpdateResponse | RevertResponse) -> int:
    return _report(args, reply, _EDITED)


def _report(
    args: Namespace, reply: RememberResponse | UpdateResponse | RevertResponse, words: dict[str, str]
) -> int:
    if args.json:
        say_reply(reply)
        return 0
    home = home_of(reply.memory) if reply.memory.text else "above this token's clearance"
    say(words[reply.outcome].format(id=reply.memory.id, home=home))
    warn_each(reason for reason in reply.reasons if reason != "this memory is already stored")
    return int(reply.outcome == "rejected")
