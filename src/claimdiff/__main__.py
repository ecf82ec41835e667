from claimdiff._cli import main

main()
