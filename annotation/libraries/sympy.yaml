format: 1
distribution: sympy
modules: [sympy]
tags: [sympy]
preload: [sympy]
