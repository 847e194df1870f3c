# .pre-commit-config.yaml, for a team that has not installed datavet. pre-commit installs the wheel for them.
repos:
  - repo: local
    hooks:
      - id: datavet
        name: datavet
        language: python
        # The wheel's URL or absolute path.
        additional_dependencies: [/path/to/datavet-0.1.0-py3-none-manylinux_2_28_x86_64.whl]
        entry: datavet-pre-commit
        args: [data, --num-classes=3]
        pass_filenames: false
        always_run: true
