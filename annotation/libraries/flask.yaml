format: 1
distribution: flask
modules: [flask]
tags: [flask]
