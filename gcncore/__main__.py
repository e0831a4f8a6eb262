"""`python -m gcncore`, the same as `gcncore`."""

from gcncore.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
