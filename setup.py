"""Compile the kernels: every module that imports cython."""

import os
import platform
import re
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

PACKAGES = ("mrdm", "synthesis")
# Folders that stand at the top of the repository but are installed inside the package.
MOVED = {
    "mrdm.grammars": "grammars",
    "mrdm.prolog": "prolog",
    "mrdm.examples": "examples",
}
# The Makefile compiles in place afterwards, which it can then repeat for just what changed.
DEFERRED = bool(os.environ.get("MRDM_DEFER_KERNELS"))
CHECKED = bool(os.environ.get("MRDM_CHECKED_BUILD"))
# For builds that only show that the package installs, which then compile four times as fast.
OPTIMISATION = "-O0" if os.environ.get("MRDM_QUICK_BUILD") else "-O3"
# numpy requires this instruction too.
POPCOUNT = ["-mpopcnt"] if platform.machine() == "x86_64" else []

kernels = [
    Extension(
        ".".join(path.with_suffix("").parts),
        [str(path)],
        extra_compile_args=["-O1", "-g", "-fsanitize=address"]
        if CHECKED
        else [OPTIMISATION, "-g0", *POPCOUNT],
    )
    for package in PACKAGES
    for path in sorted(Path(package).rglob("*.py"))
    if re.search(r"^import cython$", path.read_text("utf-8"), re.MULTILINE)
]

setup(
    packages=[*find_packages(include=[f"{name}*" for name in PACKAGES]), *MOVED],
    package_dir={**{name: name for name in PACKAGES}, **MOVED},
    package_data={
        "": ["py.typed", "*.lark", "*.pl", "*.html", "*.css", "*.js"],
        "mrdm.examples": ["[!_]*/*.*"],
    },
    ext_modules=cythonize(
        [] if DEFERRED else kernels,
        build_dir="build/cython",
        quiet=True,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": CHECKED,
            "infer_types": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
