from provise.cli.main import main

main()
