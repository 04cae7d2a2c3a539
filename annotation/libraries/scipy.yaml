format: 1
distribution: scipy
modules: [scipy]
tags: [scipy]
preload: [scipy]
aliases:
  csr_matrix: from scipy.sparse import csr_matrix
