from rulecard.apps.cli import main

main(prog_name="rulecard")
