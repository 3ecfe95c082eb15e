from kbpredict.cli.main import main

main()
