from leastline.cli import main

main()
