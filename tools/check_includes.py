"""Finds the missing includes in src and tools that a unity build hides.

Compiling each file by itself takes minutes, most of them spent on the same headers and templates. So Clang reads the files
as one unit in which each file and header is a module of its own, and sees only the names that its includes declare.
"""
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = [ROOT / name for name in ("src", "include", "tests", "tools")]
FLAGS = ["-std=c++20", "-w", "-DGPUTCO_CATCH2_V2", *(f"-I{folder}" for folder in FOLDERS),
         *(f'-DGPUTCO_{name}="0"' for name in ("VERSION", "MODULE_DIR", "SOURCE_DIR"))]
COMPILER = ["clang++-22", *FLAGS]
MODULE_FLAGS = ["-fmodules", "-fno-implicit-module-maps", "-fmodule-name=all", "-Xclang", "-fmodules-local-submodule-visibility"]


def source_files() -> list[Path]:
    """All but the file that holds only Catch2's own main."""
    return sorted(file for folder in FOLDERS for file in folder.rglob("*.cpp") if file != ROOT / "tests/support/main.cpp")


def matches_in(files: list[Path], pattern: str) -> list[str]:
    return sorted({match for file in files for match in re.findall(pattern, file.read_text(), re.MULTILINE)})


def must_stand_alone(file: Path) -> bool:
    """A unit holds one `main`, and the headers of these libraries do not work as modules."""
    return bool(matches_in([file], r"^int main\(|^#include <(?:CLI|nlohmann|yaml-cpp|absl|unicode|xlsxwriter|curl)"))


def system_headers(names: list[str]) -> list[Path]:
    """Where the compiler finds each of the named headers."""
    log = subprocess.run([*COMPILER, "-E", "-v", "-x", "c++", os.devnull], capture_output=True, text=True, check=True).stderr
    folders = [Path(line) for line in re.findall(r"^ (/\S+)$", log, re.MULTILINE)]
    return [next(folder / name for folder in folders if (folder / name).is_file()) for name in names]


def module_map(sources: list[Path]) -> str:
    own = sorted(file for folder in FOLDERS for file in folder.rglob("*.hpp") if not file.is_relative_to(ROOT / "tests"))
    system = system_headers(matches_in(sources + own, r"^#include <(\w+|fmt/.*)>"))
    modules = [*(f'module system{i} [system] {{ header "{file}" export * }}' for i, file in enumerate(system)),
               *(f'module header{i} {{ header "{file}" export * }}' for i, file in enumerate(own)),
               *(f"module source{i} {{ export * }}" for i in range(len(sources))), "module unnamed { export * }"]
    return "module all {\n" + "\n".join(modules) + "\n}\n"


def joined_unit(sources: list[Path]) -> str:
    def module(name: str, body: str) -> str:
        return f"#pragma clang module begin all.{name}\n{body}\n#pragma clang module end\n"

    def imported(name: str) -> str:
        return f"#pragma clang module import all.{name}\n"

    # An unnamed namespace is visible only through the module that first opens it, so every file imports one that opens all.
    unnamed = " ".join(f"namespace {name} {{ namespace {{}} }}" for name in matches_in(sources, r"^namespace (gputco[\w:]*) \{"))
    files = "".join(module(f"source{i}", f'{imported("unnamed")}#include "{file}"') for i, file in enumerate(sources))
    # Clang instantiates most templates at the end of the unit, where their definitions must be visible.
    return module("unnamed", unnamed) + files + "".join(imported(f"source{i}") for i in range(len(sources)))


def compiles(arguments: list[str]) -> bool:
    return subprocess.run([*COMPILER, "-fsyntax-only", *arguments], check=False).returncode == 0


def main() -> None:
    files = [file for file in source_files() if not file.is_relative_to(ROOT / "tests")]
    alone = [file for file in files if must_stand_alone(file)]
    joined = [file for file in files if file not in alone]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        unit, modules = Path(folder, "all.cpp"), Path(folder, "all.modulemap")
        unit.write_text(joined_unit(joined))
        modules.write_text(module_map(joined))
        jobs = [[*MODULE_FLAGS, f"-fmodule-map-file={modules}", str(unit)], *([str(file)] for file in alone)]
        sys.exit(0 if all(list(pool.map(compiles, jobs))) else 1)


if __name__ == "__main__":
    main()
