"""The values in a Kubernetes Secret, whatever their names."""

from collections.abc import Iterator

from reverie_base.masking.assignments import is_secret
from reverie_base.masking.names import UNWORDLIKE_VALUE
from reverie_base.masking.patterns import Span, compiled

_BLOCK = r"(?m)^( {0,12}+)(?:data|stringData):\r?\n((?:\1 [^\n]*+\n?)++)"
_ENTRY = r"""(?m)^ ++([\w.-]++): ["']?([^\s"']{8,}+)["']?\r?$"""


def find(text: str) -> Iterator[Span]:
    if "kind: Secret" not in text:
        return
    for document in compiled(r"(?m)(?:^(?!---)[^\n]*+\n?)++").finditer(text):
        if not compiled(r"kind: Secret\b").search(document[0]):
            continue
        for block in compiled(_BLOCK).finditer(text, *document.span()):
            for entry in compiled(_ENTRY).finditer(text, *block.span(2)):
                is_public = compiled(r"(?i)user|host|port$|name$|\.crt$|\.pub$").search(entry[1])
                if not is_public and (entry[2].endswith("=") or is_secret(entry[2], UNWORDLIKE_VALUE)):
                    yield *entry.span(2), "secret"
