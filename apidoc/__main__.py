from apidoc.cli import main

main()
