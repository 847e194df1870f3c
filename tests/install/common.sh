# Shared by tools/test-install and tools/test-wheel, which source it after tools/common.sh.

# Writes the demo dataset into the current folder, and a Parquet file, which only an installation with Arrow can check.
write_demos() (
  cp -r "$project/testdata/demo" demo
  python_tools pyarrow
  python -c 'import pathlib, pyarrow, pyarrow.parquet
image = {"bytes": pathlib.Path("demo/images/01.jpg").read_bytes(), "path": "01.jpg"}
pyarrow.parquet.write_table(pyarrow.table({"image": [image]}), "demo.parquet")'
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
  expect "1 kept, 0 quarantined" "$1" check demo.parquet --no-cache
}
