"""Measures Mindbench against its speed targets: python -m benchmarks"""
