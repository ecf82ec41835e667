from puzzlemath.peg._cli import main

main()
