from rulecard.cli import main

main(prog_name="rulecard")
