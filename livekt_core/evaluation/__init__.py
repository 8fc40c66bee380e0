"""How well the models predict: metrics, the replay of a class, and the benchmark."""
