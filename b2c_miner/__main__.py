from b2c_miner.cli import main

main(prog_name="b2c-miner")
