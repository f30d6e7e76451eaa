"""Run with LLVM's `lit`. `--param plugin=FILE` tests another build of the plugin."""

import importlib
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lit.formats  # type: ignore[import-not-found]

if TYPE_CHECKING:
    # lit defines these before it runs this file.
    config: Any = ...
    lit_config: Any = ...

tests = Path(__file__).resolve().parent
sys.path.insert(0, str(tests.parent / "scripts"))
toolchain = importlib.import_module("toolchain")
target = tests.parent / "target"
plugin = Path(lit_config.params.get("plugin", toolchain.PLUGIN)).resolve()
if not plugin.is_file():
    lit_config.fatal(f"no plugin at {plugin}; run `cargo build --release` or pass --param plugin=FILE")

config.name = "Polyfold"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".f90", ".rs", ".test"]
config.excludes = ["support"]
config.test_source_root = str(tests)
config.test_exec_root = str(target / "lit")

config.environment["PATH"] = os.pathsep.join([str(toolchain.LLVM_BIN), config.environment["PATH"]])
config.environment["PYTHONPATH"] = str(tests.parent / "scripts")
if not toolchain.can_run(toolchain.AVX512_CPU):
    lit_config.note("no AVX-512: 512-bit plans run on AVX2, except those for Rust and those with VNNI")
# lit clears the environment, and rustup needs these to find its toolchain.
for name in ("HOME", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

commands = {
    "%plugin": [str(plugin)],
    "%{python}": [sys.executable],
    "%llvm_version": [toolchain.LLVM_VERSION],
    "%clang": ["clang", f"-fpass-plugin={plugin}"],
    "%opt": ["opt", f"-load-pass-plugin={plugin}"],
    "%same": [sys.executable, str(tests / "support/same_output.py"), f"--plugin={plugin}"],
}
config.substitutions += [(name, shlex.join(words)) for name, words in commands.items()]
