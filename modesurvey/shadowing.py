"""Keeping a user's analysis.py, survey.py or generator.py from hiding our packages of those names.

Python looks in the script's folder, or the current one, before it looks where we are installed.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path

ROOT = Path(__file__).parent.parent
NUMERICAL_PACKAGES = ("analysis", "generator")
PACKAGES = (*NUMERICAL_PACKAGES, "survey")


def look_past_the_script() -> None:
    """Import our package if the running script has its name, since no script imports itself."""
    # A process that multiprocessing spawns runs the script as __mp_main__.
    mains = (sys.modules.get(name) for name in ("__main__", "__mp_main__"))
    scripts = {Path(file).resolve() for main in mains if (file := getattr(main, "__file__", None))}
    for name in PACKAGES:
        if name not in sys.modules and _foreign_file(find_spec(name)) in scripts:
            own = PathFinder.find_spec(name, [str(ROOT)])
            if own and own.loader:
                sys.modules[name] = module_from_spec(own)
                own.loader.exec_module(sys.modules[name])


def refuse_hidden_packages(reads_studies: bool) -> None:
    """Name any other file that is in the way. Ours cannot replace it: the user may import it."""
    for name in PACKAGES if reads_studies else NUMERICAL_PACKAGES:
        if file := _foreign_file(find_spec(name)):
            path = file.parent if file.stem == "__init__" else file
            raise ImportError(
                f"{path} hides modesurvey's own package {name!r}. "
                f"Rename it, for example to my_{path.name}, and start Python again."
            )


def drop_hiding_folders() -> None:
    """Stop importing from folders that hide our packages. The command runs none of users' code."""
    for name in PACKAGES:
        for folder in list(sys.path):
            found = PathFinder.find_spec(name, [folder])
            if _foreign_file(found):
                sys.path.remove(folder)
            elif found and found.origin:
                break


def _foreign_file(found: ModuleSpec | None) -> Path | None:
    """Return the file of a module that was found, unless it is our own."""
    if found is None or found.origin is None:
        return None
    file = Path(found.origin).resolve()
    return None if file == (ROOT / found.name / "__init__.py").resolve() else file
