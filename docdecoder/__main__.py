from docdecoder.cli.main import main

main()
