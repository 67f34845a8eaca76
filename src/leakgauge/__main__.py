from leakgauge.cli import main

main()
