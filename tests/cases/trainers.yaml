# What one trainer of conversations minds, or forgives, and the others do not.
- name: images in a column that ms-swift never reads
  base: messages
  run: |
    sed -i 's/"images"/"image_paths"/' rows.jsonl
  flags: --rules swift
  status: 1
  kept: 3
  fires: conversation-form
  says: image_paths
  incurable: true
- name: the same column when no trainer is named
  base: messages
  run: |
    sed -i 's/"images"/"image_paths"/' rows.jsonl
  status: 0
  kept: 3
  spares: conversation-form
- name: a block that Arrow has padded with null
  base: blocks
  run: |
    sed -i '1s/{"type": "image"}/{"type": "image", "image": null}/' rows.jsonl
  flags: --rules trl
  status: 1
  kept: 2
  fires: row-form
  quarantined: p0.png
- name: JSONL for LLaVA
  base: llava
  run: |
    'true'
  flags: --rules llava
  status: 1
  kept: 3
  fires: conversation-form
  incurable: true
- name: a list as the image for LLaVA
  base: llava
  run: |
    sed -i '1s/"image": "p0.png"/"image": ["p0.png"]/' rows.jsonl && sed '1s/^/[/; $!s/$/,/; $s/$/]/' rows.jsonl >rows.json && rm rows.jsonl
  flags: --rules llava
  status: 1
  kept: 2
  fires: row-form
  quarantined: p0.png
- name: a first turn by gpt for LLaVA
  base: llava
  run: |
    sed -i '1s/\[{"from"/[{"from": "gpt", "value": "Hello."}, {"from"/' rows.jsonl && sed '1s/^/[/; $!s/$/,/; $s/$/]/' rows.jsonl >rows.json && rm rows.jsonl
  flags: --rules llava
  status: 0
  kept: 3
  spares: [turn-order, row-form]
- name: the placeholder in the answer for Qwen-VL
  base: llava
  run: |
    sed -i '1s/<image>//; 1s/Noise/<image>/' rows.jsonl
  flags: --rules qwen-vl
  status: 1
  kept: 2
  fires: row-form
  quarantined: p0.png
- name: a placeholder of video without a video
  base: llava
  run: |
    sed -i '1s/What/<video>What/' rows.jsonl
  flags: --rules qwen-vl
  status: 1
  kept: 2
  fires: row-form
  quarantined: p0.png
- name: two prompts in a row for ms-swift
  base: messages
  run: |
    sed -i '1s/\[{"role"/[{"role": "user", "content": "Look."}, {"role"/' rows.jsonl
  flags: --rules swift
  status: 0
  kept: 3
  spares: turn-order
- name: a rejected response that is the answer
  base: messages
  run: |
    sed -i 's/}$/, "rejected_response": "No."}/; 1s/"No\."/"Noise."/' rows.jsonl
  flags: --rules swift
  status: 1
  kept: 2
  fires: row-form
  quarantined: p0.png
- name: a rejected image that is missing
  base: messages
  run: |
    sed -i 's/}$/, "rejected_images": ["p0.png"]}/; 3s/p0.png/gone.png/' rows.jsonl
  flags: --rules swift
  status: 1
  kept: 2
  fires: missing-file
  quarantined: p2.png gone.png
- name: a blank line at the end of messages
  base: messages
  run: |
    echo >>rows.jsonl
  status: 0
  kept: 3
  fires: jsonl-line-layout
- name: a byte-order mark in dataset_info.json
  base: renamed
  run: |
    sed -i '1s/^/\xef\xbb\xbf/' dataset_info.json
  status: 1
  kept: 3
  fires: conversation-form
  says: byte-order mark
  incurable: true
- name: a column of system prompts that the rows lack
  base: renamed
  files:
    dataset_info.json: '@replace "images": "pictures" => "images": "pictures", "system": "rules"'
  status: 1
  kept: 3
  fires: conversation-form
  says: rules
  incurable: true
- name: a data URL for LLaMA-Factory
  base: renamed
  run: |
    sed -i "1s|p0.png|data:image/png;base64,$(base64 -w0 p0.png)|" rows.jsonl && rm p0.png
  status: 1
  kept: 2
  fires: row-form
  says: data URL
  quarantined: rows.jsonl/inline-8683229299aeb4f7
- name: a placeholder of sound for LLaMA-Factory
  base: renamed
  run: |
    sed -i '1s/What/<audio>What/' rows.jsonl
  status: 1
  kept: 2
  fires: row-form
  quarantined: p0.png
- name: turns in the column conversations for TRL
  base: blocks
  run: |
    sed -i 's/"messages"/"conversations"/' rows.jsonl
  flags: --rules trl
  status: 1
  kept: 3
  fires: conversation-form
  says: must be in 'messages'
  incurable: true
- name: null as the image of a row of text for TRL
  base: blocks
  run: |
    sed -i 's/"images": \["\(.*\)"\]/"image": "\1"/; 1s/{"type": "image"}, //; 1s/"p0.png"/null/' rows.jsonl && rm p0.png
  flags: --rules trl
  status: 1
  kept: 2
  fires: row-form
  says: "'image' is null"
- name: blocks in Anthropic's form for ms-swift
  base: blocks
  run: |
    sed -i -E 's/\{"type": "image"\}(.*), "images": \["(.*)"\]/{"type": "image", "source": {"type": "url", "url": "\2"}}\1/' rows.jsonl
  flags: --rules swift
  status: 0
  kept: 3
  spares: image-block-count
