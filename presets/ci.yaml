description: Every instance, planned for a runner with 4 cores and 16 GB
extends: release
jobs: 4
memory: 16G
