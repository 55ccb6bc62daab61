"""Builds the browser app as a static site. Needs pip, Node.js and npm, but nothing installed.

The site is index.html, service-worker.js and three folders. Each folder is named after its
contents, so a browser may keep it for ever, and fetches only those that a new build changed.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import webbrowser
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from string import Template
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

APP = Path(__file__).resolve().parent
PACKAGE = APP.parent / "src/leastline"
SHARED = "page/figure.js", "page/figure.css", "derivation/working.css"
WHEELS_FOR = "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"
BUILT = re.compile(r"index\.html|service-worker\.js|(runtime|python|page)-[0-9a-f]{12}")

Files = dict[str, bytes]


def build(site: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        pyodide = _fetch(stage)
        _precompile(stage, pyodide)
        packages = stage / "packages"
        runtime = _read(pyodide.glob("pyodide.asm.*")) | {
            "pyodide.mjs": (pyodide / "pyodide.mjs").read_bytes(),
            "python_stdlib.zip": _zipped(stage / "stdlib", "*"),
            "numpy.zip": _zipped(packages, "numpy*"),
            "maths.ttf": (packages / "ziamath/fonts/STIXTwoMath-Regular.ttf").read_bytes(),
        }
        # With no packages listed, Pyodide has nothing that it could ask another host for.
        lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
        runtime["pyodide-lock.json"] = json.dumps(lock).encode()
        python = {"leastline.zip": _zipped(packages, "leastline", "answering")}
        texts = json.loads((stage / "texts.json").read_bytes())
    shared = (PACKAGE / "present" / name for name in SHARED)
    own = [*APP.glob("page/*.js"), *APP.glob("page/*.css"), APP / "workers/python-worker.js"]
    page = _read([*own, *shared, APP / "page/icon.svg"])
    publish(site, {"runtime": runtime, "python": python, "page": page}, texts)


def publish(site: Path, parts: Mapping[str, Files], texts: object) -> None:
    """Writes the site in place of any earlier one."""
    folders = {part: f"{part}-{_digest(files)}" for part, files in parts.items()}
    files = {f"{folders[p]}/{name}": parts[p][name] for p in parts for name in sorted(parts[p])}
    sizes = {name: len(content) for name, content in files.items()}
    built = json.dumps({"texts": texts, "sizes": sizes} | folders, ensure_ascii=False)
    modules = (name for name in files if re.fullmatch(r"page-.*(?<!worker)\.js", name))
    files["index.html"] = _filled(
        "page/index.html",
        built=built.replace("<", r"\u003c"),
        preloads="\n".join(f'<link rel="modulepreload" href="{name}">' for name in modules),
        **folders,
    )
    listing = json.dumps({"version": _digest(files), "files": list(sizes)})
    worker = (APP / "workers/service-worker.js").read_text("utf-8")
    files["service-worker.js"] = f"const BUILD = {listing};\n{worker}".encode()
    for old in site.glob("*-*"):
        if old.is_dir() and BUILT.fullmatch(old.name):
            shutil.rmtree(old)
    for name, content in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(content)


class SiteHandler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = dict.fromkeys([".js", ".mjs"], "text/javascript")

    def handle(self) -> None:
        with suppress(ConnectionError):  # The visitor left, or reloaded.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class SiteServer(ThreadingHTTPServer):
    request_queue_size = 64  # A browser's burst of requests overflows the usual 5, and then waits.

    def __init__(self, site: Path, port: int) -> None:
        super().__init__(("127.0.0.1", port), partial(SiteHandler, directory=site))


def _fetch(stage: Path) -> Path:
    """Unpacks the pinned packages, and returns Pyodide's folder."""
    for name in "package.json", "package-lock.json", "precompile.js", "precompile.py":
        shutil.copy(APP / name, stage)
    _run(stage, "npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--loglevel=error")
    wanted = "--no-deps", "--only-binary=:all:", "-r", str(APP / "requirements.txt")
    _run(stage, sys.executable, "-m", "pip", "download", "-qq", *WHEELS_FOR, *wanted)
    for wheel in stage.glob("*.whl"):
        with ZipFile(wheel) as archive:
            unused = re.compile(r"/tests/|/include/|/f2py/|\.(pyi|pxd|a)$")
            names = [name for name in archive.namelist() if not unused.search(name)]
            archive.extractall(stage / "packages", names)
    return stage / "node_modules/pyodide"


def _precompile(stage: Path, pyodide: Path) -> None:
    shutil.unpack_archive(pyodide / "python_stdlib.zip", stage / "stdlib")
    for source in PACKAGE, APP / "answering":
        ignore = shutil.ignore_patterns("__pycache__", "cli")
        shutil.copytree(source, stage / "packages" / source.name, ignore=ignore)
    _run(stage, "node", "precompile.js", str(stage))


def _run(folder: Path, program: str, *arguments: str) -> None:
    if (found := shutil.which(program)) is None:
        sys.exit(f"Building the app needs {program}, which comes with Node.js.")
    if subprocess.run([found, *arguments], cwd=folder, stdout=subprocess.DEVNULL).returncode:
        sys.exit(f"This step of the build failed: {Path(program).name} {' '.join(arguments)}")


def _read(paths: Iterable[Path]) -> Files:
    return {path.name: path.read_bytes() for path in paths}


def _zipped(root: Path, *patterns: str) -> bytes:
    """With no dates in it, so that the same files give the same bytes."""
    tops = [top for pattern in patterns for top in root.glob(pattern)]
    paths = sorted(path for top in tops for path in (top, *top.rglob("*")) if path.is_file())
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for path in paths:
            entry = ZipInfo(path.relative_to(root).as_posix())
            archive.writestr(entry, path.read_bytes(), ZIP_DEFLATED)
    return buffer.getvalue()


def _digest(files: Files) -> str:
    each = (name.encode() + hashlib.sha256(files[name]).digest() for name in sorted(files))
    return hashlib.sha256(b"".join(each)).hexdigest()[:12]


def _filled(template: str, **fields: str) -> bytes:
    return Template((APP / template).read_text("utf-8")).substitute(fields).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the browser app as a static site.")
    parser.add_argument("folder", type=Path, help="a new or empty folder, or an earlier build")
    parser.add_argument("--serve", action="store_true", help="then open it on 127.0.0.1")
    parser.add_argument("--port", type=int, default=8314, help="for --serve (default: 8314)")
    arguments = parser.parse_args()
    site: Path = arguments.folder
    ours = any(BUILT.fullmatch(path.name) for path in site.glob("runtime-*"))
    if site.is_file() or (any(site.glob("[!.]*")) and not ours):
        parser.error(f"{site} holds something other than an earlier build")
    build(site)
    print(f"Built {site}", flush=True)
    if arguments.serve:
        try:
            server = SiteServer(site, arguments.port)
        except OSError as error:
            sys.exit(f"Cannot use port {arguments.port}: {error.strerror}. Try another --port.")
        with server, suppress(KeyboardInterrupt):
            address = f"http://127.0.0.1:{server.server_port}/"
            print(f"Serving {address} until Ctrl+C", flush=True)
            webbrowser.open(address)
            server.serve_forever()


if __name__ == "__main__":
    main()
