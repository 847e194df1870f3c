# Shared by tools/test-install and tools/test-wheel, which source it after tools/common.sh.

# Writes the demo dataset into the current folder, also as a zip file, and a Parquet file, which only an
# installation with Arrow can check.
write_demos() (
  cp -r "$project/testdata/demo" demo
  mkdir table
  python_tools pyarrow
  python -c 'import pathlib, pyarrow, pyarrow.parquet
image = {"bytes": pathlib.Path("demo/images/01.jpg").read_bytes(), "path": "01.jpg"}
pyarrow.parquet.write_table(pyarrow.table({"image": [image]}), "table/demo.parquet")'
  python -m zipfile --create demo.zip demo
)

# expect TEXT COMMAND... requires the command to print the text, whatever its status.
expect() {
  local printed
  printed=$("${@:2}" 2>&1) || true
  [[ $printed == *"$1"* ]] || { printf 'expected "%s" from %s, and got:\n%s\n' "$1" "${*:2}" "$printed" >&2; exit 1; }
}

# checks_demos PROGRAM
checks_demos() {
  expect "FAILED 18 samples: 14 kept" "$1" check demo --num-classes 3 --no-cache
  # How datavet finds a zip file's members depends on the version of libzip.
  expect "FAILED 18 samples: 14 kept" "$1" check demo.zip --num-classes 3 --no-cache
  expect "1 kept, 0 quarantined" "$1" check table --no-cache
}
