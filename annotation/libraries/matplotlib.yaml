format: 1
distribution: matplotlib
modules: [matplotlib, mpl_toolkits, pylab]
tags: [matplotlib]
preload: [matplotlib.pyplot]
aliases:
  plt: import matplotlib.pyplot as plt
  mpl: import matplotlib as mpl
  pyplot: from matplotlib import pyplot
