"""`python -m host_tools` is `hardway`."""

from host_tools.cli.main import main

main()
