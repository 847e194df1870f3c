- name: sound
  base: captions
  files:
    README.txt: x
  status: 0
  kept: 3
  spares: [orphan-label, shared-stem, unreadable-label-file]
  clean:
    p1.txt: "a photo\n"
- name: one has another extension
  base: captions
  run: mv p1.txt p1.caption
  status: 1
  kept: 2
  fires: [missing-text, orphan-label]
  quarantined: p1.png
- name: saved as UTF-16
  base: captions
  run: iconv -t utf16 p0.txt -o p1.txt
  status: 1
  kept: 3
  fires: encoding
  clean:
    p1.txt: "a photo\n"
- name: UTF-16 without a mark
  base: captions
  run: iconv -t utf16le p0.txt -o p1.txt
  status: 1
  kept: 2
  fires: undecodable-text
  quarantined: p1.png
  says: UTF-16 without a byte-order mark
  advice: {undecodable-text: --encoding utf-16-le}
- name: GBK that is valid UTF-8 too
  base: captions
  run: printf 猫 | iconv -f utf8 -t gbk > p1.txt
  flags: '--encoding gbk'
  status: 1
  kept: 3
  fires: encoding
  clean:
    p1.txt: 猫
- name: two pictures share a caption
  base: captions
  files:
    p1.jpg: '@image sound.jpg'
  status: 1
  kept: 2
  fires: shared-stem
  quarantined: [p1.jpg, p1.png]
- name: caption is a broken link
  base: captions
  run: ln -sf gone p1.txt
  status: 1
  kept: 2
  fires: unreadable-label-file
  quarantined: p1.png
- name: regularisation pictures take their folder's name
  base: captions
  files:
    reg/1_dog/r{0,1}.png: '@png'
  status: 0
  kept: 5
- name: a class count, with captions and no labels
  base: captions
  flags: '--num-classes 3'
  status: 2
  prints: Pass the folder or the manifest that has them
