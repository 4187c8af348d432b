from gazeling.cli import main

main()
