format: 1
distribution: seaborn
modules: [seaborn]
tags: [seaborn]
preload: [seaborn]
aliases:
  sns: import seaborn as sns
