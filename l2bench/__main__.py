from l2bench.cli import main

main()
