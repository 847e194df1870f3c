# Conversations about images.
- name: messages
  base: messages
  status: 0
  kept: 3
  prints: 'layout chat, profile chat'
- name: LLaVA's form
  base: llava
  status: 0
  kept: 3
  prints: 'layout chat, profile conversations'
- name: typed blocks
  base: blocks
  status: 0
  kept: 3
  prints: 'layout chat, profile trl'
- name: names from dataset_info.json
  base: renamed
  status: 0
  kept: 3
  prints: 'layout chat, profile llamafactory'
- name: the file beside dataset_info.json as the path
  base: renamed
  path: 'rows.jsonl'
  status: 0
  kept: 3
  prints: 'profile llamafactory'
- name: preference pairs
  base: preferences
  status: 0
  kept: 3
  prints: 'conversations are in ''conversations'', ''chosen'' and ''rejected'''
- name: ms-swift's objects
  base: grounded
  status: 0
  kept: 3
  prints: 'profile swift'
- name: the alpaca form
  base: pictures
  files:
    rows.jsonl: |
      {"instruction": "<image>What is it?", "input": "", "output": "Noise.", "images": ["p0.png"]}
      {"instruction": "<image>What is it?", "input": "", "output": "Noise.", "images": ["p1.png"]}
      {"instruction": "<image>What is it?", "input": "", "output": "Noise.", "images": ["p2.png"]}
  status: 0
  kept: 3
  prints: 'layout chat'
- name: an array on one line
  base: pictures
  files:
    rows.json: '[{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p0.png"]}, {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p1.png"]}, {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p2.png"]}]'
  status: 0
  kept: 3
  prints: 'layout chat'
- name: a fault in an array on one line
  base: pictures
  files:
    rows.json: '[{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p0.png"]}, {"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["p1.png"]}, {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["p2.png"]}]'
  status: 1
  kept: 2
  fires: no-answer
  says: 'row 2 of the array'
  quarantined: p1.png
- name: a byte-order mark and CRLF under TRL
  base: blocks
  run: 'sed -i ''1s/^/\xef\xbb\xbf/; s/$/\r/'' rows.jsonl'
  status: 0
  kept: 3
  fires: byte-order-mark
- name: images in a folder of their own
  base: llava
  run: 'mkdir -p data/coco; mv *.png data/coco'
  status: 0
  kept: 3
  prints: 'paths start at data/coco'
- name: a row of text alone
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "conversations": [{"from": "human", "value": "What is 2 + 2?"}, {"from": "gpt", "value": "4."}]}'
  status: 0
  kept: 4
  spares: [too-many-placeholders, no-path]
- name: a second row about an image
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Still noise."}], "images": ["p0.png"]}'
  status: 0
  kept: 4
  spares: [listed-twice, duplicate-image]
- name: a copy of an image in the same split
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@same 1'
    p0.png: '@same 1'
  status: 0
  kept: 4
  spares: duplicate-image
- name: the second image of a row in another split
  base: messages
  files:
    x.png: '@png'
    val.jsonl: |
      {"messages": [{"role": "user", "content": "<image><image>Alike?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png", "p1.png"]}
  run: 'mv rows.jsonl train.jsonl'
  status: 0
  kept: 4
  fires: split-leak
  says: 'in the split ''train'' and in ''validation'''
- name: two images and two placeholders
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}, {"role": "user", "content": "And <image>?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png", "p0.png"]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: [too-few-placeholders, too-many-placeholders]
- name: an image without a placeholder
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "human", "value": "What is it?"}, {"from": "gpt", "value": "Noise."}]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: too-few-placeholders
  says: '0 <image> placeholders for 1 image'
  quarantined: x.png
- name: a placeholder without an image
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "Noise."}]}'
  status: 1
  kept: 3
  fires: too-many-placeholders
- name: a placeholder in the answer
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Write <image>."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: too-many-placeholders
  quarantined: x.png
- name: ms-swift adds a placeholder
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  flags: '--rules swift'
  status: 0
  kept: 4
  fires: too-few-placeholders
- name: no placeholder in any row
  base: messages
  files:
    rows.jsonl: '@replace <image>What => What'
  status: 0
  kept: 3
  fires: no-placeholders
- name: no placeholder in any row, under TRL
  base: messages
  files:
    rows.jsonl: '@replace <image>What => What'
  flags: '--rules trl'
  status: 0
  kept: 3
  spares: [no-placeholders, placeholder-as-text]
- name: placeholders under TRL
  base: messages
  flags: '--rules trl'
  status: 0
  kept: 3
  fires: placeholder-as-text
- name: an image block too many
  base: blocks
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": [{"type": "image"}, {"type": "image"}, {"type": "text", "text": "Alike?"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: image-block-count
  quarantined: x.png
- name: two blocks and two images
  base: blocks
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": [{"type": "image"}, {"type": "image"}, {"type": "text", "text": "Alike?"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": ["x.png", "p0.png"]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: image-block-count
- name: a block that names its image
  base: blocks
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": [{"type": "image", "image": "x.png"}, {"type": "text", "text": "What?"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": []}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: image-block-count
- name: a rejected answer with a placeholder
  base: preferences
  files:
    rows.jsonl: '+{"conversations": [{"from": "human", "value": "<image>Which?"}], "chosen": {"from": "gpt", "value": "Noise."}, "rejected": {"from": "gpt", "value": "<image>"}, "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: too-many-placeholders
  quarantined: x.png
- name: no rejected answer
  base: preferences
  files:
    rows.jsonl: '+{"conversations": [{"from": "human", "value": "<image>Which?"}], "chosen": {"from": "gpt", "value": "Noise."}, "rejected": null, "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: malformed-turn
  says: 'null'
  quarantined: x.png
- name: a null answer
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": null}]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: malformed-turn
  says: 'null'
  quarantined: x.png
- name: no turns
  base: messages
  files:
    rows.jsonl: '+{"messages": [], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: malformed-turn
  quarantined: x.png
- name: turns of another dialect
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: malformed-turn
  quarantined: x.png
- name: a block of an unknown type
  base: blocks
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": [{"type": "image"}, {"type": "txt", "text": "What?"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: malformed-turn
  says: 'txt'
  quarantined: x.png
- name: a number as the answer
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": 4}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 4
  fires: malformed-turn
  clean: {"rows.jsonl": "~\"content\": \"4\""}
- name: a call of a tool, and its results
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": null, "tool_calls": [{"name": "zoom"}]}, {"role": "tool", "content": "1"}, {"role": "tool", "content": "2"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: [malformed-turn, turn-order, unknown-role]
- name: an empty answer
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": " "}], "images": ["x.png"]}'
    x.png: '@png'
  status: 0
  kept: 4
  fires: empty-turn
- name: a prompt that is only its image
  base: blocks
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": [{"type": "image"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Noise."}]}], "images": ["x.png"]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: empty-turn
- name: an unknown role
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "robot", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: unknown-role
  says: 'robot'
  quarantined: x.png
- name: a role of another dialect
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "human", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 4
  fires: role-spelling
  clean: {"rows.jsonl": "~{\"messages\": [{\"role\": \"user\", \"content\": \"<image>What is it?\"}, {\"role\": \"assistant\", \"content\": \"Noise.\"}], \"images\": [\"x.png\"]}"}
- name: a role in capitals
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "Human", "value": "<image>"}, {"from": "gpt", "value": "Noise."}]}'
    x.png: '@png'
  status: 1
  kept: 4
  fires: role-spelling
  clean: {"rows.jsonl": "~\"from\": \"human\", \"value\": \"<image>\"}"}
- name: another dialect under ms-swift
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "human", "content": "<image>What is it?"}, {"role": "gpt", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  flags: '--rules swift'
  status: 0
  kept: 4
  spares: role-spelling
- name: a role that dataset_info.json does not name
  base: renamed
  files:
    rows.jsonl: '+{"talk": [{"who": "system", "says": "Be brief."}, {"who": "asker", "says": "<image>What is it?"}, {"who": "model", "says": "Noise."}], "pictures": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: unknown-role
  quarantined: x.png
- name: a system turn under LLaVA
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "system", "value": "Hi."}, {"from": "human", "value": "<image>"}, {"from": "gpt", "value": "Noise."}]}'
    x.png: '@png'
  run: sed '1s/^/[/; $!s/$/,/; $s/$/]/' rows.jsonl >rows.json && rm rows.jsonl
  flags: '--rules llava'
  status: 1
  kept: 3
  fires: unknown-role
  quarantined: x.png
- name: the user speaks twice
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "user", "content": "Well?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: turn-order
  quarantined: x.png
- name: a late system turn
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "system", "content": "Be brief."}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: turn-order
  quarantined: x.png
- name: the answer comes first
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "assistant", "content": "Noise."}, {"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: turn-order
  quarantined: x.png
- name: a last prompt without an answer
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}, {"role": "user", "content": "Sure?"}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: turn-order
  says: 'has no answer'
  quarantined: x.png
- name: no answer
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: no-answer
  quarantined: x.png
- name: a system turn, and two rounds
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}, {"role": "user", "content": "Sure?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: [no-answer, turn-order]
- name: prompts alone
  base: pictures
  files:
    rows.jsonl: |
      {"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["p0.png"]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["p1.png"]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["p2.png"]}
  status: 0
  kept: 3
  fires: prompts-only
- name: prompts alone in a test split
  base: pictures
  files:
    test.jsonl: |
      {"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["p0.png"]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["p1.png"]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["p2.png"]}
  status: 0
  kept: 3
  spares: [prompts-only, no-answer]
- name: a string among lists
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": "x.png"}'
    x.png: '@png'
  status: 1
  kept: 4
  fires: list-or-string
  clean: {"rows.jsonl": "~{\"messages\": [{\"role\": \"user\", \"content\": \"<image>What is it?\"}, {\"role\": \"assistant\", \"content\": \"Noise.\"}], \"images\": [\"x.png\"]}"}
- name: a string among lists, with a misspelt path
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": "X.png"}'
    x.png: '@png'
  status: 1
  kept: 4
  fires: [list-or-string, path-spelling]
  clean: {"rows.jsonl": "~{\"messages\": [{\"role\": \"user\", \"content\": \"<image>What is it?\"}, {\"role\": \"assistant\", \"content\": \"Noise.\"}], \"images\": [\"x.png\"]}"}
- name: a string among typed answers
  base: blocks
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "What is it?"}]}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png'
  status: 1
  kept: 4
  fires: list-or-string
  clean: {"rows.jsonl": "~{\"messages\": [{\"role\": \"user\", \"content\": [{\"type\": \"image\"}, {\"type\": \"text\", \"text\": \"What is it?\"}]}, {\"role\": \"assistant\", \"content\": [{\"type\": \"text\", \"text\": \"Noise.\"}]}], \"images\": [\"x.png\"]}"}
- name: a list among strings, in Qwen's form
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": ["x.png", "p0.png"], "conversations": [{"from": "human", "value": "<image><image>"}, {"from": "gpt", "value": "Alike."}]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: list-or-string
- name: ids of two types
  base: llava
  files:
    rows.jsonl: '+{"id": 7, "image": "x.png", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "Noise."}]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: column-type
- name: a missing image
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "gone.png", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "Noise."}]}'
  status: 1
  kept: 3
  fires: missing-file
  quarantined: gone.png
- name: a null among the images
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [null]}'
  status: 1
  kept: 3
  fires: no-path
- name: a web address
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["https://example.com/a.png"]}'
  status: 0
  kept: 4
  fires: remote-image
- name: a video
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "A film."}], "video": "a.mp4"}'
  status: 0
  kept: 4
  fires: unchecked-media
- name: an empty list of videos
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"], "videos": []}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: unchecked-media
- name: data URLs
  base: pictures
  files:
    row: |
      {"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,BYTES"}}, {"type": "text", "text": "What?"}]}, {"role": "assistant", "content": "Noise."}]}
  run: 'for n in 0 1 2; do sed "s|BYTES|$(cat p$n.png | base64 -w0)|" row; done >rows.jsonl; rm row *.png'
  status: 0
  kept: 3
  prints: 'layout chat'
- name: a data URL that is no base64
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["data:image/png;base64,b''AAAA''"]}'
  status: 1
  kept: 3
  fires: bad-base64
- name: 201 times as wide as high
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "A line."}]}'
    x.png: '@png 2010 10'
  status: 1
  kept: 3
  fires: processor-aspect
  quarantined: x.png
- name: 200 times as wide as high
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "A line."}]}'
    x.png: '@png 2000 10'
  status: 0
  kept: 4
  spares: processor-aspect
- name: images that fill the sequence
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png 280 280'
  flags: '--max-tokens 100'
  status: 1
  kept: 3
  fires: image-tokens
  says: '100 tokens'
  prints: 'only the tokens of images are counted'
  advice: {"image-tokens": "--max-tokens 200"}
  quarantined: x.png
- name: images that leave one token
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": ["x.png"]}'
    x.png: '@png 280 280'
  flags: '--max-tokens 101'
  status: 0
  kept: 4
  spares: image-tokens
- name: two images of LLaVA's fixed size
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": ["x.png", "p0.png"], "conversations": [{"from": "human", "value": "<image><image>"}, {"from": "gpt", "value": "Alike."}]}'
    x.png: '@png'
  run: sed '1s/^/[/; $!s/$/,/; $s/$/]/' rows.jsonl >rows.json && rm rows.jsonl
  flags: '--rules llava --max-tokens 1024'
  status: 1
  kept: 3
  fires: [image-tokens, row-form]
  says: '1,152 tokens'
  quarantined: x.png
- name: a sequence length without conversations
  base: rows
  flags: '--max-tokens 100'
  status: 2
  prints: '--max-tokens has nothing to apply to'
- name: a box past a thousand
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "<box>(10,10),(1001,500)</box>"}]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: grounding-range
  quarantined: x.png
- name: a box up to a thousand
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "human", "value": "<image>Write <box>(x1,y1),(x2,y2)</box>."}, {"from": "gpt", "value": "<|box_start|>(0,0),(1000,1000)<|box_end|>"}]}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: grounding-range
- name: a box with a width and a height
  base: llava
  files:
    rows.jsonl: '+{"id": "x", "image": "x.png", "conversations": [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "[{\"bbox_2d\": [40, 30, 10, 10]}]"}]}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: grounding-range
  says: 'ends before it starts'
  quarantined: x.png
- name: an object outside its image
  base: grounded
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox>"}], "images": ["x.png"], "objects": {"ref": ["noise"], "bbox": [[1, 2, 70, 40]]}}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: grounding-range
  quarantined: x.png
- name: pixels where shares are declared
  base: grounded
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox>"}], "images": ["x.png"], "objects": {"ref": ["noise"], "bbox": [[1, 2, 30, 40]], "bbox_type": "norm1"}}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: grounding-range
  says: '0 to 1'
  quarantined: x.png
- name: a box of three numbers
  base: grounded
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox>"}], "images": ["x.png"], "objects": {"ref": ["noise"], "bbox": [[1, 2, 3]]}}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: malformed-grounding
  quarantined: x.png
- name: a tag without its box
  base: grounded
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox><bbox>"}], "images": ["x.png"], "objects": {"ref": ["noise"], "bbox": [[1, 2, 30, 40]]}}'
    x.png: '@png'
  status: 1
  kept: 3
  fires: malformed-grounding
  quarantined: x.png
- name: a point at the corner
  base: grounded
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>Find <ref-object>."}, {"role": "assistant", "content": "<bbox>"}], "images": ["x.png"], "objects": {"ref": ["noise"], "bbox": [[64, 48]], "image_id": [0]}}'
    x.png: '@png'
  status: 0
  kept: 4
  spares: [malformed-grounding, grounding-range]
- name: messages under LLaVA
  base: messages
  flags: '--rules llava'
  status: 1
  kept: 3
  fires: conversation-form
  incurable: true
- name: an entry without its tags
  base: messages
  files:
    dataset_info.json: '{"mine": {"file_name": "rows.jsonl", "formatting": "sharegpt", "columns": {"messages": "messages", "images": "images"}}}'
  status: 1
  kept: 3
  fires: conversation-form
  incurable: true
  says: 'keys ''from'' and ''value'''
- name: an entry without its images
  base: preferences
  files:
    dataset_info.json: '{"mine": {"file_name": "rows.jsonl", "formatting": "sharegpt", "ranking": true, "columns": {"messages": "conversations", "chosen": "chosen", "rejected": "rejected"}}}'
  status: 1
  kept: 3
  fires: conversation-form
  incurable: true
  says: 'does not name the column of images'
- name: dataset_info.json with a stray comma
  base: messages
  files:
    dataset_info.json: '{"mine": {"file_name": "rows.jsonl"},}'
  status: 1
  kept: 3
  fires: conversation-form
  incurable: true
  says: 'not valid JSON'
- name: an entry for preference pairs
  base: preferences
  files:
    dataset_info.json: '{"mine": {"file_name": "rows.jsonl", "formatting": "sharegpt", "ranking": true, "columns": {"messages": "conversations", "chosen": "chosen", "rejected": "rejected", "images": "images"}}}'
  status: 0
  kept: 3
  spares: conversation-form
- name: a label flag with --layout chat
  base: messages
  flags: '--layout chat --num-classes 3'
  status: 2
  prints: '--num-classes has nothing to apply to'
- name: Parquet with embedded images, and a row of text
  base: pictures
  files:
    train.parquet.rows: |
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p0.png", "path": null}]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p1.png", "path": null}]}
      {"messages": [{"role": "user", "content": "2 + 2?"}, {"role": "assistant", "content": "Noise."}], "images": []}
    features.json: '{"images": {"_type": "List", "feature": {"_type": "Image"}}}'
  run: 'make-tables; rm -f *.png'
  status: 0
  kept: 3
  prints: 'layout chat'
- name: Parquet with a role of another dialect
  base: pictures
  files:
    train.parquet.rows: |
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p0.png", "path": null}]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p1.png", "path": null}]}
      {"messages": [{"role": "human", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p2.png", "path": null}]}
    features.json: '{"images": {"_type": "List", "feature": {"_type": "Image"}}}'
  run: 'make-tables'
  status: 1
  kept: 3
  fires: role-spelling
- name: Parquet with a placeholder too many
  base: pictures
  files:
    train.parquet.rows: |
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p0.png", "path": null}]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p1.png", "path": null}]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": [{"bytes": "@p2.png", "path": null}]}
      {"messages": [{"role": "user", "content": "<image>What is it?"}, {"role": "assistant", "content": "Noise."}], "images": []}
    features.json: '{"images": {"_type": "List", "feature": {"_type": "Image"}}}'
  run: 'make-tables'
  status: 1
  kept: 3
  fires: too-many-placeholders
- name: Parquet with paths
  base: messages
  files:
    rows.jsonl: '+{"messages": [{"role": "user", "content": "<image>What is it?"}], "images": ["x.png"]}'
    x.png: '@png'
  run: 'mv rows.jsonl rows.parquet.rows; make-tables'
  status: 1
  kept: 3
  fires: no-answer
  quarantined: x.png
- name: an entry without the images of columns that only it names
  base: renamed
  files:
    dataset_info.json: '@replace , "images": "pictures"} => }'
  status: 1
  kept: 0
  fires: too-many-placeholders
  incurable: true
