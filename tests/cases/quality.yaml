- name: ordinary pictures
  base: folders
  files: {train/cat/a.png: "@tiles 1 200 70 50 60"}
  status: 0
  kept: 9
  spares: [dark-image, washed-out-image, low-information, blurry-image, odd-shape, odd-size]
- name: a picture may be four times as wide as it is high
  base: folders
  files:
    train/cat/a.png: '@png 192 48'
  status: 0
  kept: 9
  spares: odd-shape
- name: one of each
  base: folders
  files:
    train/cat/dark.png: "@tiles 1 96 96 15"
    train/cat/pale.png: "@tiles 2 96 96 25 190"
    train/cat/plain.png: "@stripes 90,90,90,90,200 96 96"
    train/cat/ramp.png: "@ramp"
    train/cat/banner.png: "@png 200 20"
    train/cat/large.png: "@png 500 400"
  status: 0
  kept: 14
  fires: [dark-image, washed-out-image, low-information, blurry-image, odd-shape, odd-size]
- name: a night camera
  base: nothing
  files: {a.png: "@tiles 1 96 96 15", b.png: "@tiles 2 96 96 15", c.png: "@tiles 3 96 96 15"}
  status: 0
  kept: 3
  spares: dark-image
- name: dark pictures are refused on request
  base: folders
  files: {train/cat/dark.png: "@tiles 1 96 96 15"}
  flags: --set dark-image=error
  status: 1
  kept: 8
  fires: dark-image
  quarantined: train/cat/dark.png
