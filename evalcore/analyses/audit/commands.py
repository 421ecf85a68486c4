"""What `evalcore --help` says of an audit."""

from evalcore.cli.commands import Commands

EXTENSION = Commands(miss="an audit has a red light")
