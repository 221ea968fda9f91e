"""Changes the fields that are given. With none, opens the text in $VISUAL or $EDITOR.

--tag and --meta replace the whole set. If the memory changes meanwhile, nothing is overwritten.

examples:
  reverie edit ID --text "We chose Postgres 18 for billing." --importance 5
  reverie edit ID
"""

from argparse import ArgumentParser, Namespace

from reverie.v1.memory_pb2 import UpdateResponse
from reverie_cli import arguments
from reverie_cli.editor import edited
from reverie_cli.outcomes import report_edit
from reverie_cli.service import connect


def configure(parser: ArgumentParser) -> None:
    arguments.add_reference(parser)
    parser.add_argument("--text", help="the new text, or - to read standard input")
    arguments.add_fields(parser)
    parser.add_argument("--no-tags", dest="tags", action="store_const", const=[], help="remove every tag")
    parser.add_argument("--no-meta", dest="meta", action="store_const", const=[], help="remove all metadata")
    arguments.add_override(parser)
    parser.add_argument("--etag", help="fail unless this is still the memory's etag")


def run(args: Namespace) -> int:
    changes = arguments.fields(args)
    if args.text is not None:
        changes["text"] = arguments.text_or_stdin(args.text)
    with connect(args) as client:
        memory = client.get(**arguments.reference(args))
        etag = args.etag or memory.etag
        if changes:
            reply = client.update(memory.id, etag=etag, override=args.override, tz=args.tz, **changes)
        else:
            with edited(memory.id, memory.text) as text:
                unchanged = text == memory.text
                reply = (
                    UpdateResponse(memory=memory, committed=True, outcome="duplicate")
                    if unchanged
                    else client.update(memory.id, text=text, etag=etag, override=args.override)
                )
    return report_edit(args, reply)
