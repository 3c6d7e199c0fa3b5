"""Builds the kernels. The metadata is in pyproject.toml."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Listed by name: a glob that matches nothing builds a wheel without kernels, silently.
KERNELS = {
    "isa": ["csrc/vector/portable.c", "csrc/vector/avx2.c", "csrc/vector/avx512.c"],
    "beliefs": [],
    "gaussians": [],
    "gla": [],
    "markov": [],
    "neighbours": [],
    "response": [],
    "parzen": [],
    "som": [],
    "tableaux": [],
    "tally": [],
    "warping": [],
}
HEADERS = sorted(path.as_posix() for path in Path("csrc/vector").glob("*.h"))
# Unfused arithmetic makes a seed learn the same grammar on every processor.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"]


class BuildKernels(build_ext):
    def build_extensions(self) -> None:
        if self.compiler.compiler_type != "msvc":
            for extension in self.extensions:
                extension.extra_compile_args = FLAGS
        super().build_extensions()


setup(
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": 4}},
    ext_modules=cythonize(
        [
            Extension(
                f"l2bench._kernels.{name}",
                [f"csrc/{name}.pyx", *sources],
                include_dirs=["csrc"],
                depends=HEADERS,
            )
            for name, sources in KERNELS.items()
        ],
        build_dir="build/cython",
        include_path=["csrc"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
            "cpow": True,
        },
    ),
)
