"""Includes point down the layers of docs/architecture.md, and tests/ mirrors src/."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CODE_SUFFIXES = {".hpp", ".cpp", ".cuh", ".cu"}
TOPICS = [
    "communities",
    "fit",
    "locate",
    "manifold",
    "polycentricity",
    "scenario",
    "smacof",
    "spread",
    "surrogate",
    "ties",
]

# The lowest layer comes first. Folders of one layer may include each other, but not in a cycle.
LAYERS = [
    ["src/core"],
    ["src/geometry", "src/statistics", "src/graph"],
    ["kernels/common"],
    ["kernels/cpu", "kernels/cuda"],
    ["src/runtime"],
    ["src/travel"],
    [f"src/{topic}" for topic in TOPICS],
    ["src/io/formats"],
    ["src/io/readers", "src/io/output"],
    ["src/analysis"],
    ["src/report"],
    ["src/commands"],
    ["tools"],
]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}


def code_files(root, *folders):
    """Return the C++ and CUDA files below these folders, as paths relative to the root."""
    paths = (path for folder in folders for path in (root / folder).rglob("*"))
    return sorted(path.relative_to(root) for path in paths if path.suffix in CODE_SUFFIXES)


def layer_folder(path):
    """Return the folder of LAYERS that holds the file, or None if none does."""
    return next((folder for folder in HEIGHTS if path.is_relative_to(folder)), None)


def private_includes(root, path):
    """Yield the files outside include/ that this file includes, as the compiler finds them."""
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', (root / path).read_text(), re.M):
        for folder in (path.parent, "src", "kernels", "tools"):
            found = (root / folder / name).resolve()
            if found.is_file():
                if not found.is_relative_to(root / "include"):
                    yield found.relative_to(root)
                break


def layer_faults(root):
    """Return a sentence for each way in which the tree breaks the order of the layers."""
    faults = [
        f"The public header {path} includes {included}."
        for path in code_files(root, "include")
        for included in private_includes(root, path)
    ]
    uses = {folder: set() for folder in HEIGHTS}
    for path in code_files(root, "src", "kernels", "tools"):
        own = layer_folder(path)
        if own is None:
            faults.append(f"{path} is in no layer.")
            continue
        for included in private_includes(root, path):
            other = layer_folder(included)
            if other in (None, own):
                continue
            if HEIGHTS[other] > HEIGHTS[own]:
                faults.append(f"{path} includes {included}, from a higher layer.")
            else:
                uses[own].add(other)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        faults.append(f"These include each other: {', '.join(sorted(set(error.args[1])))}.")
    return faults


def has_test(folder):
    """Return whether a GoogleTest or pytest test is defined in the folder or below it."""
    files = [*folder.rglob("*_test.cpp"), *folder.rglob("test_*.py")]
    return any(re.search(r"^(TEST|def test_)", file.read_text(), re.M) for file in files)


def untested_folders(root):
    """Return the folders of src/ for which tests/ has no folder of that name with a test."""
    names = {path.parts[1] for path in code_files(root, "src")}
    return sorted(name for name in names if not has_test(root / "tests" / name))


def write_tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root.resolve()


def test_includes_point_down():
    assert layer_faults(ROOT) == []


def test_every_folder_of_src_has_tests():
    assert untested_folders(ROOT) == []


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (
            {"src/core/a.hpp": '#include "cuda/b.hpp"', "kernels/cuda/b.hpp": ""},
            "src/core/a.hpp includes kernels/cuda/b.hpp, from a higher layer.",
        ),
        (
            {"src/io/formats/a.hpp": '#include "../output/b.hpp"', "src/io/output/b.hpp": ""},
            "src/io/formats/a.hpp includes src/io/output/b.hpp, from a higher layer.",
        ),
        (
            {"src/fit/a.hpp": '#include "ties/b.hpp"', "src/ties/b.hpp": "#include <fit/a.hpp>"},
            "These include each other: src/fit, src/ties.",
        ),
        (
            {"include/cityties/a.hpp": '#include "core/b.hpp"', "src/core/b.hpp": ""},
            "The public header include/cityties/a.hpp includes src/core/b.hpp.",
        ),
        ({"src/novel/a.cpp": ""}, "src/novel/a.cpp is in no layer."),
    ],
)
def test_a_planted_fault_is_found(tmp_path, files, fault):
    assert layer_faults(write_tree(tmp_path, files)) == [fault]


def test_a_folder_without_a_test_is_found(tmp_path):
    files = {
        "src/core/a.cpp": "",
        "src/fit/a.cpp": "",
        "src/ties/a.cpp": "",
        "tests/core/a_test.cpp": "TEST(A, Works) {}",
        "tests/fit/a_test.cpp": "// This file defines no test.",
    }
    assert untested_folders(write_tree(tmp_path, files)) == ["fit", "ties"]
