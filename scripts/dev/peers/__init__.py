"""`scripts/bench networks`: times irc against ONNX Runtime and XLA.

models.py describes each network once, as an ONNX graph with seeded random weights, through graph.py. operators.py runs
that graph in JAX, which gives both XLA's program and the StableHLO that irc compiles. engines.py makes the three
callable, and compare.py checks and times them.
"""
