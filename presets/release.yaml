description: Every instance in every precision, balanced for this machine
strategy: balanced
genericOnly: false
precision: all
