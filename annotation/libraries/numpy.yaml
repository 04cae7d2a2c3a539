format: 1
distribution: numpy
modules: [numpy]
tags: [numpy]
preload: [numpy]
aliases:
  np: import numpy as np
  genfromtxt: from numpy import genfromtxt
