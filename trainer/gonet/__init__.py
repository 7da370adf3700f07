"""Trains Plyboard's Go network by distillation from a KataGo network."""
