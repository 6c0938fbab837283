from modesurvey.cli import main

main()
