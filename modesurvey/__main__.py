from modesurvey.shadowing import drop_hiding_folders


def main() -> None:
    drop_hiding_folders()
    from modesurvey import cli

    cli.main()


if __name__ == "__main__":
    main()
