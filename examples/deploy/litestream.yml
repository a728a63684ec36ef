# For Litestream 0.5.15 or later. Earlier versions can write a damaged replica of a busy database.
# Put the replica on another disk, or give `url: s3://…` in place of its path.
dbs:
  - path: /var/lib/sekali/sekali.db
    # Its checkpoints need the write lock, which a busy sekali seldom leaves free.
    busy-timeout: 5s
    replica:
      path: /mnt/backup/sekali
      sync-interval: 1s
