# shellcheck shell=bash
# Formatting, static analysis and types, on everything that git tracks or could track.
sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

sources '*.h' '*.cpp' '*.c' | xargs -0 "$(llvm_tool clang-format)" --dry-run --Werror
sources run check .ci/run Tools/benchmark '*.sh' | xargs -0 shellcheck --external-sources
ruff format --check --quiet
ruff check --quiet
sources '*.py' ':!Tests' | xargs -0 mypy

[ -e build/compile_commands.json ] || configure build -DLULL_PLUGINS=ON
python Tools/tidy.py "$(llvm_tool clang-tidy)" build "$JOBS"
