format: 1
distribution: opencv-python-headless
modules: [cv2]
tags: []
preload: [cv2]
