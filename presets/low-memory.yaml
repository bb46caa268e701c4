description: Stay inside 6 GB, with smaller shards and fewer at a time
memory: 6G
