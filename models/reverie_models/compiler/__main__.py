"""python -m reverie_models.compiler SPEC DOWNLOAD_FOLDER COMPILED_FOLDER"""

import sys
from pathlib import Path

from reverie_models.compiler.download import download
from reverie_models.compiler.reporter import Reporter
from reverie_models.interface import ModelError
from reverie_models.source import parse_source


def main(spec: str, download_folder: str, compiled_folder: str) -> None:
    reporter = Reporter()
    try:
        source = parse_source(spec)
        if not source.folder:
            download(source, Path(download_folder), reporter)
        # Imported late, so that a failed download is reported without waiting for ONNX to load.
        from reverie_models.compiler.build import build

        build(source, source.folder or Path(download_folder), Path(compiled_folder))
    except ModelError as error:
        reporter.exit(str(error))
    reporter.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
