format: 1
distribution: scikit-learn
modules: [sklearn]
tags: [scikit-learn]
preload: [sklearn]
