# Nothing to install.
format: 1
order: 10
python: "3.11"
requirements: []
