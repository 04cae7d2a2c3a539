format: 1
distribution: ipython
modules: [IPython]
tags: [ipython]
