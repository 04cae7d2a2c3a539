format: 1
distribution: requests
modules: [requests]
tags: [python-requests]
preload: [requests]
