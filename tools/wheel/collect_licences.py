"""Copies the licence of every library in an unpacked wheel into it: collect_licences.py WORK UNPACKED.

It fails if a bundled library belongs to no known package, or if a package has no licence file.
"""

import json
import re
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

# These are compiled into the programs, so no file of theirs shows that they are there.
COMPILED_IN = ["cli11", "fmt", "libexpat", "libstdcxx", "nlohmann_json", "yaml-cpp-static"]
# SQLite has a blessing in place of a licence, and so no file.
PUBLIC_DOMAIN = "blessing"


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    licence: str
    texts: tuple[Path, ...]


def conda_packages(environment: Path) -> dict[Library, list[str]]:
    """Each package, with the names of its files."""
    packages = {}
    for record in sorted(environment.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        texts = sorted(Path(package["extracted_package_dir"]).glob("info/licenses/**/*"))
        texts += [environment / file for file in package["files"] if file.startswith("share/licenses/")]
        library = Library(package["name"], package["version"], package["license"], tuple(filter(Path.is_file, texts)))
        packages[library] = [Path(file).name for file in package["files"]]
    return packages


def bundled_libraries(environment: Path, unpacked: Path) -> set[Library]:
    packages = conda_packages(environment)
    found = {library for library in packages if library.name in COMPILED_IN}
    for file in (unpacked / "datavet.libs").iterdir():
        # auditwheel puts a hash in each name.
        name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", file.name)
        owners = {library for library, files in packages.items() if name in files}
        if not owners:
            sys.exit(f"No package holds {name}, so its licence is not known.")
        found |= owners
    return found


def main(work: Path, unpacked: Path) -> None:
    opencv = work / "opencv-python-headless/opencv"
    opencv_texts = (opencv / "LICENSE", opencv / "COPYRIGHT", *sorted(work.glob("opencv/share/licenses/opencv4/*")))
    (arrow,) = Path(sysconfig.get_path("purelib")).glob("pyarrow-*.dist-info")
    libraries = bundled_libraries(work / "environment", unpacked) | {
        Library("opencv", "4", "Apache-2.0", opencv_texts),
        Library("hnswlib", "0.8", "Apache-2.0", (work / "hnswlib/LICENSE",)),
        Library("arrow", arrow.stem.partition("-")[2], "Apache-2.0", tuple(arrow.glob("licenses/*.txt"))),
    }
    folder = unpacked / "datavet/share/doc/datavet"
    lines = ["datavet holds these libraries. The folder of each has its licence.", ""]
    for library in sorted(libraries, key=lambda library: library.name):
        if not library.texts and library.licence != PUBLIC_DOMAIN:
            sys.exit(f"{library.name} has no licence file.")
        for text in library.texts:
            (folder / library.name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / library.name / text.name)
        lines.append(f"{library.name} {library.version}: {library.licence}")
    (folder / "LIBRARIES.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
