"""One server for many teachers: who may come in, and where the classes of each are kept."""
