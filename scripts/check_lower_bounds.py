"""Run the tests with every dependency at the lowest release that pyproject.toml allows.

    python3 scripts/check_lower_bounds.py [--venv FOLDER] [ARGUMENTS FOR PYTEST]

Use the oldest Python that the project allows: the oldest releases have no wheels for new ones.
"""

import argparse
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTED_EXTRAS = ("gymnasium", "pettingzoo", "dev")


def lowest_requirements() -> list[str]:
    """Each bound as a pin. Tools that have no bound come at the newest release that fits."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = (each for name in TESTED_EXTRAS for each in project["optional-dependencies"][name])
    wanted = [*project["dependencies"], *extras]
    return [each.replace(">=", "==") for each in wanted if not each.startswith(project["name"])]


def prepare(folder: Path) -> Path:
    """The Python of an environment with those pins, made or brought up to date."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    install = [str(python), "-m", "pip", "install", "--quiet", "--prefer-binary", "--no-compile"]
    subprocess.run([*install, *lowest_requirements(), "--editable", str(ROOT)], check=True)
    return python


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("--venv", type=Path, default=ROOT / ".venv-lowest")
    options, for_pytest = parser.parse_known_args()
    python = prepare(options.venv.resolve())
    return subprocess.run([python, "-m", "pytest", *for_pytest], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
