format: 1
distribution: mock
modules: [mock]
tags: []
