"""bundle.py WHEEL FOLDER: copies into the wheel the libraries that it takes from this environment.

auditwheel cannot do this, as it leaves out the C++ runtime, of which we need a newer one than many
systems have. Each copy gets a name of its own, so that it never stands in for pyarrow's or GDAL's.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

PREFIX = Path(sys.prefix).resolve()
# Exceptions need a single unwinder in a process, so libgcc is the system's.
SYSTEM_LIBRARIES = {"libgcc_s.so.1"}


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_from_prefix(binary: Path) -> dict[str, Path]:
    """ldd lists a library under only one of its names, so those that each asks for are added."""
    found = {Path(path).resolve() for path in re.findall(r"=> (/.*) \(", run("ldd", binary))}
    own = [path for path in found if path.is_relative_to(PREFIX)]
    names = {
        name for path in [binary, *own] for name in run("patchelf", "--print-needed", path).split()
    }
    paths = {name: (PREFIX / "lib" / name).resolve() for name in names - SYSTEM_LIBRARIES}
    return {name: path for name, path in paths.items() if path in own}


def unshare_symbols(binary: Path) -> None:
    """The loader merges "unique" symbols across all libraries, whatever they are called. As weak
    symbols they are merged only among ours."""
    unique, weak, binding_offset = 10, 2, 4
    image = bytearray(binary.read_bytes())
    with binary.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        start, size, step = table["sh_offset"], table["sh_size"], table["sh_entsize"]
    for at in range(start + binding_offset, start + size, step):
        if image[at] >> 4 == unique:
            image[at] = weak << 4 | image[at] & 0xF
    binary.write_bytes(image)


def copy_licences(libraries: set[Path], folder: Path) -> None:
    for record in (PREFIX / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if libraries & {PREFIX / name for name in package["files"]}:
            place = folder / f"{package['name']}-{package['version']}"
            texts = Path(package["extracted_package_dir"], "info/licenses")
            place.mkdir(parents=True)
            (place / "SUMMARY").write_text(f"{package.get('license', '')}\n")
            if texts.is_dir():
                shutil.copytree(texts, place, dirs_exist_ok=True)


def bundle(package: Path) -> None:
    ours = [*package.rglob("*.so"), package / "bin/cityties"]
    needed = {name: path for binary in ours for name, path in needed_from_prefix(binary).items()}
    copies = {path: package / "lib" / f"cityties-{path.name}" for path in needed.values()}
    for source, copy in copies.items():
        shutil.copyfile(source, copy)
        run("patchelf", "--set-soname", copy.name, copy)
    for binary in [*ours, *copies.values()]:
        unshare_symbols(binary)
        for name in set(run("patchelf", "--print-needed", binary).split()) & set(needed):
            run("patchelf", "--replace-needed", name, copies[needed[name]].name, binary)
        to_libraries = (package / "lib").relative_to(binary.parent, walk_up=True)
        run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{to_libraries}", binary)
    (package / "lib/proj").mkdir()
    shutil.copy(PREFIX / "share/proj/proj.db", package / "lib/proj")
    copy_licences(set(copies), package / "licences")


def main() -> None:
    wheel, folder = map(Path, sys.argv[1:])
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        run("wheel", "unpack", wheel, "--dest", scratch)
        (unpacked,) = Path(scratch).iterdir()
        bundle(unpacked / "cityties")
        (record,) = unpacked.glob("*.dist-info/WHEEL")
        record.write_text(record.read_text().replace("linux_x86_64", "manylinux_2_28_x86_64"))
        print(run("wheel", "pack", unpacked, "--dest-dir", folder), end="")


if __name__ == "__main__":
    main()
