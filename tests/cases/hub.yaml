- name: a repository with its card
  base: repository
  run: make-tables
  status: 0
  kept: 5
  spares: [missing-shard, stale-card, unreadable-card, unloaded-table, shard-loaded-twice, split-without-rows]
- name: a gap among the shards
  base: repository
  run: make-tables; rm data/train-00001-of-00002.parquet
  status: 1
  kept: 3
  fires: missing-shard
  says: train-00001-of-00002.parquet
  incurable: true
- name: a stale count
  base: repository
  files:
    README.md: '@replace num_examples: 4 => num_examples: 5'
  run: make-tables
  status: 1
  kept: 5
  fires: stale-card
  clean: {README.md: '~num_examples: 4'}
  advice: {stale-card: fix}
- name: a row that is dropped changes the count
  base: repository
  files:
    p2.png: ''
  run: make-tables
  status: 1
  kept: 4
  fires: empty-file
  quarantined: data/train-00001-of-00002.parquet/1/image
  damaged: data/train-00001-of-00002.parquet/1/image
- name: a card that is not YAML
  base: repository
  files:
    README.md: '@replace configs: => configs: ['
  run: make-tables
  status: 1
  kept: 5
  fires: unreadable-card
  incurable: true
- name: a file in no split
  base: repository
  run: make-tables; cp data/test-00000-of-00001.parquet data/extra.parquet
  status: 0
  kept: 5
  fires: unloaded-table
- name: a file in two splits
  base: repository
  files:
    README.md: |
      ---
      configs:
      - config_name: default
        data_files:
        - {split: train, path: data/*}
        - {split: test, path: data/test-*}
      ---
  run: make-tables
  status: 1
  kept: 5
  fires: shard-loaded-twice
  incurable: true
- name: a split without rows
  base: repository
  files:
    README.md: '@remove'
    data/test-00000-of-00001.parquet.rows: '#{"image": {"bytes": "@p4.png", "path": null}, "label": 0}'
  run: make-tables
  status: 1
  kept: 4
  fires: [split-without-rows, empty-row-group]
  incurable: true
- name: a shard without rows
  base: repository
  files:
    README.md: '@remove'
    p3.png: '@remove'
    data/train-00001-of-00002.parquet.rows: '#{"image": {"bytes": "@p2.png", "path": null}, "label": 0}'
  run: make-tables
  status: 1
  kept: 3
  fires: empty-row-group
  advice: {empty-row-group: fix}
- name: a shard without batches before one with rows
  base: nothing
  files: &batchless
    p{0,1}.png: '@png'
    features.json: '{"image": {"_type": "Image"}}'
    data/train-1.arrow.rows: |
      {"image": {"bytes": "@p0.png", "path": null}}
      {"image": {"bytes": "@p1.png", "path": null}}
    data/train-0.arrow.rows: '#{"image": {"bytes": "@p0.png", "path": null}}'
  run: make-tables
  status: 1
  kept: 2
  fires: empty-shard
  advice: {empty-shard: fix}
- name: a last shard without batches
  base: nothing
  files: *batchless
  run: make-tables; mv data/train-{0,2}.arrow
  status: 0
  kept: 2
  spares: empty-shard
- name: a dash in the name of a split
  base: repository
  run: make-tables; rm README.md; mv data/{,my-}test-00000-of-00001.parquet
  status: 1
  kept: 5
  fires: bad-split-name
  incurable: true
- name: an underscore in the name of a split
  base: repository
  run: make-tables; rm README.md; mv data/{,my_}test-00000-of-00001.parquet
  status: 0
  kept: 5
  spares: [bad-split-name, empty-row-group]
- name: a second configuration with the same features
  base: repository
  files:
    README.md: &two |
      ---
      configs:
      - {config_name: small, data_files: data/train-*}
      - {config_name: large, data_files: data/test-*}
      ---
  run: make-tables
  status: 0
  kept: 5
  spares: other-configuration
- name: a second configuration with its own classes
  base: repository
  files:
    README.md: *two
    data/test-00000-of-00001.parquet.rows: '@replace "label": 0 => "label": 2'
    data/test-00000-of-00001.parquet.features: >-
      {"image": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": ["oak", "elm", "ash"]}}
  run: make-tables
  status: 0
  kept: 5
  fires: other-configuration
- name: a snapshot in the hub's cache
  base: repository
  folder: datasets--org--pets
  files:
    README.md: *two
  run: &snapshot |
    make-tables; mkdir -p blobs refs snapshots/abc/data; printf abc > refs/main; mv README.md snapshots/abc
    for file in data/*; do
      blob=$(md5sum < $file | cut -c1-32); mv $file blobs/$blob; ln -s ../../../blobs/$blob snapshots/abc/$file
    done
    rm -r data
  status: 0
  kept: 5
  spares: partial-snapshot
- name: a snapshot without one of its configurations
  base: repository
  folder: datasets--org--pets
  files:
    README.md: *two
    data/test-00000-of-00001.parquet.rows: '@remove'
    p4.png: '@remove'
  run: *snapshot
  status: 0
  kept: 4
  fires: partial-snapshot
- name: files that end in .parq
  base: repository
  run: make-tables; rm README.md data/t*-00000-*; mv data/train-00001-of-00002.parquet data/train.parq
  status: 1
  kept: 2
  fires: table-extension
  incurable: true
- name: a file that ends in .parq, outside a repository
  base: repository
  run: make-tables; mv data/train-00001-of-00002.parquet train.parq; rm -r README.md data
  status: 0
  kept: 2
  spares: table-extension
- name: what map leaves in the cache of load_dataset
  base: repository
  run: cp data/test-00000-of-00001.parquet.rows data/cache-8f2c.arrow.rows; make-tables
  status: 0
  kept: 5
  spares: unloaded-table
