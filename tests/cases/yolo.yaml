- name: sound
  base: yolo
  status: 0
  kept: 3
  spares: [yolo-data-yaml, yolo-misread-name, yolo-repeated-name, yolo-download, yolo-path, yolo-fragile-path, yolo-same-images, yolo-backgrounds, yolo-no-labels, yolo-row-kind, repeated-box]
  clean:
    data.yaml: '@base'
- name: 'CRLF, tabs and class 1.0'
  base: yolo
  files:
    labels/train/p1.txt: "1.0\t0.5 0.5 4e-1 1.01\r\n\r\n"
  status: 0
  kept: 3
  spares: [yolo-row-syntax, box-units]
- name: background
  base: yolo
  files:
    labels/train/p1.txt: '@remove'
  status: 0
  kept: 3
  fires: yolo-backgrounds
- name: decimal commas
  base: yolo
  files:
    labels/train/p1.txt: "0 0,5 0,5 0,4 0,4\n"
  status: 1
  kept: 3
  fires: yolo-row-syntax
  clean:
    labels/train/p1.txt: "0 0.5 0.5 0.4 0.4\n"
- name: commas between numbers
  base: yolo
  files:
    labels/train/p1.txt: "0, 0.5, 0.5, 0.4, 0.4 # cat\n"
  status: 1
  kept: 3
  fires: yolo-row-syntax
  clean:
    labels/train/p1.txt: "0 0.5 0.5 0.4 0.4\n"
- name: class by name
  base: yolo
  files:
    labels/train/p1.txt: "cat 0.5 0.5 0.4 0.4\n"
  status: 1
  kept: 3
  fires: label-type
  clean:
    labels/train/p1.txt: "0 0.5 0.5 0.4 0.4\n"
- name: six columns
  base: yolo
  files:
    labels/train/p1.txt: |
      0 0.5 0.5 0.4 0.4
      0 0.5 0.5 0.4 0.4 0.9
  status: 1
  kept: 2
  fires: malformed-annotation
  quarantined: images/train/p1.png
  says: 'p1.txt:2'
- name: past the tolerance
  base: yolo
  files:
    labels/train/p1.txt: "0 0.5 0.5 1.02 0.4\n"
  status: 1
  kept: 2
  fires: box-units
  quarantined: images/train/p1.png
- name: no area
  base: yolo
  files:
    labels/train/p1.txt: |
      0 0.5 0.5 0 0.4
      0 0.5 0.5 0.4 0.4
  status: 0
  kept: 3
  fires: empty-box
  clean:
    labels/train/p1.txt: "0 0.5 0.5 0.4 0.4\n"
- name: repeated row
  base: yolo
  files:
    labels/train/p1.txt: |
      0 0.5 0.5 0.4 0.4
      0 0.5 0.5 0.4 0.4
  status: 0
  kept: 3
  fires: repeated-box
- name: polygon among boxes
  base: yolo
  files:
    labels/train/p1.txt: |
      0 0.5 0.5 0.4 0.4
      1 0.1 0.1 0.8 0.1 0.5 0.9
  status: 1
  kept: 2
  fires: yolo-row-kind
  quarantined: images/train/p1.png
- name: polygons in one file of a detection set
  base: yolo
  files:
    labels/train/p1.txt: "1 0.1 0.1 0.8 0.1 0.5 0.9\n"
  status: 0
  kept: 3
- name: box in a segmentation set
  base: yolo
  files:
    labels/train/p1.txt: "0 0.5 0.5 0.4 0.4\n"
  flags: '--task segmentation'
  status: 1
  incurable: true
  kept: 0
  fires: [yolo-row-kind, quarantine-side-effect]
  quarantined: [images/train/p0.png, images/train/p1.png, images/val/p2.png]
- name: pose
  base: pose
  status: 0
  kept: 3
  spares: [keypoint-outside-image, keypoint-visibility]
  prints: pose
- name: hidden keypoint at -1
  base: pose
  files:
    labels/train/p1.txt: "0 0.5 0.5 0.4 0.4 0.5 0.5 2 -1 -1 0\n"
  status: 1
  kept: 2
  fires: keypoint-outside-image
  quarantined: images/train/p1.png
- name: visibility 7
  base: pose
  files:
    labels/train/p1.txt: "0 0.5 0.5 0.4 0.4 0.5 0.5 7 0 0 0\n"
  status: 1
  kept: 2
  fires: keypoint-visibility
  quarantined: images/train/p1.png
- name: pose without kpt_shape
  base: pose
  files:
    data.yaml: '@replace kpt_shape => shape'
  status: 1
  incurable: true
  kept: 3
  fires: yolo-data-yaml
- name: valid for val
  base: yolo
  files:
    data.yaml: '@replace val: => valid:'
  status: 1
  kept: 3
  fires: yolo-data-yaml
  clean:
    data.yaml: "~val: \"images/val\"\nnames"
- name: names from 1
  base: yolo
  files:
    data.yaml: '@replace [cat, dog] => {1: cat, 2: dog}'
  status: 1
  incurable: true
  kept: 3
  fires: yolo-data-yaml
- name: a class named no
  base: yolo
  files:
    data.yaml: "@replace [cat, dog] => \n- yes\n- no"
  status: 1
  kept: 3
  fires: yolo-misread-name
  clean:
    data.yaml: "~names: [\"yes\", \"no\"]\n"
- name: one name twice
  base: yolo
  files:
    data.yaml: '@replace dog => cat'
  status: 0
  kept: 3
  fires: yolo-repeated-name
- name: download is never run
  base: yolo
  files:
    data.yaml: "@replace names => download: touch ran\nnames"
  status: 0
  kept: 3
  fires: yolo-download
- name: path of another machine
  base: yolo
  files:
    data.yaml: "@replace train: => path: /content/pets\ntrain:"
  status: 1
  kept: 3
  fires: yolo-path
  clean:
    data.yaml: '@base'
- name: relative path
  base: yolo
  files:
    data.yaml: "@replace train: => path: ../datasets/pets\ntrain:"
  status: 0
  kept: 3
  fires: yolo-fragile-path
  clean:
    data.yaml: '@base'
- name: splits of another machine
  base: yolo
  files:
    data.yaml: '@replace train:  => train: C:/data/pets/'
  status: 1
  kept: 3
  fires: yolo-path
  clean:
    data.yaml: '~train: "images/train"'
- name: validation on the training set
  base: yolo
  files:
    data.yaml: '@replace images/val => images/train'
  status: 0
  kept: 2
  fires: yolo-same-images
- name: Roboflow path that exists outside too
  base: yolo
  files:
    data.yaml: '@replace : images => : ../images'
  run: mkdir -p ../images/train
  status: 1
  kept: 3
  fires: yolo-path
- name: linked split
  base: yolo
  run: 'mv images/val ../elsewhere; ln -s ../../elsewhere images/val'
  status: 1
  kept: 3
  fires: yolo-path
- name: folder named Labels
  base: yolo
  run: mv labels Labels
  status: 1
  incurable: true
  kept: 3
  fires: yolo-no-labels
- name: list
  base: yolo
  files:
    data.yaml: '@replace images/train => a.txt'
    a.txt: |
      ./images/train/p0.png
      ./images/train/gone.png
  status: 1
  kept: 2
  fires: missing-file
  spares: yolo-list-line
  quarantined: images/train/gone.png
  says: 'a.txt:2'
  clean:
    a.txt: "./images/train/p0.png\n"
- name: list from another machine
  base: yolo
  files:
    data.yaml: '@replace images/train => a.txt'
    a.txt: "/content/images/train/p0.png\n"
  status: 1
  kept: 2
  fires: yolo-list-line
  clean:
    a.txt: "./images/train/p0.png\n"
- name: no data.yaml
  base: yolo
  files:
    data.yaml: '@remove'
    classes.txt: |
      cat
      dog
    labels/train/p1.txt: "2 0.5 0.5 0.4 0.4\n"
  status: 1
  kept: 2
  fires: label-out-of-range
  quarantined: images/train/p1.png
- name: fresh caches
  base: yolo
  files:
    labels/train.cache: x
    images/train/p1.npy: x
  status: 0
  kept: 3
  spares: yolo-stale-cache
- name: stale caches
  base: yolo
  run: touch -d 2020-01-01 labels/train.cache images/train/p1.npy
  status: 0
  kept: 3
  fires: yolo-stale-cache
- name: GIF named .png
  base: yolo
  files:
    images/train/p1.png: '@image sound.gif'
  status: 1
  kept: 2
  fires: [yolo-image-format, wrong-extension]
  quarantined: images/train/p1.png
- name: sound JPEG and TIFF
  base: yolo
  files:
    images/val/a.jpg: '@image rotated.jpg'
    images/val/b.tif: '@image sound.tif'
  status: 0
  kept: 5
  spares: [yolo-image-format, yolo-trailing-bytes, yolo-transposed]
- name: trailing bytes
  base: yolo
  files:
    images/val/a.jpg: '@image sound.jpg'
  run: 'echo more >>images/val/a.jpg'
  status: 0
  kept: 4
  fires: yolo-trailing-bytes
- name: orientation 5
  base: yolo
  files:
    images/val/a.jpg: '@image rotated.jpg'
  run: "perl -0777 -pi -e 's/(\\x01\\x12\\0\\x03\\0\\0\\0\\x01\\0)\\x06/$1\\x05/' images/val/a.jpg"
  status: 0
  kept: 4
  fires: yolo-transposed
- name: two documents
  base: yolo
  files:
    data.yaml: "+---\nnote: x"
  status: 1
  incurable: true
  kept: 3
  fires: yolo-data-yaml
- name: a line with only a tab
  base: yolo
  files:
    data.yaml: "train: images/train\n\t\nval: images/val\nnames: [cat, dog]\n"
  status: 1
  incurable: true
  kept: 3
  fires: yolo-data-yaml
  says: starts with a tab
- name: a test split that was not exported
  base: yolo
  files:
    data.yaml: '+test: ../test/images'
  status: 0
  kept: 3
  fires: yolo-no-test-split
- name: a test split that is there
  base: yolo
  files:
    images/test/p3.png: '@png'
    labels/test/p3.txt: "0 0.5 0.5 0.4 0.4\n1 0.2 0.2 0.1 0.1\n"
    data.yaml: '+test: images/test'
  status: 0
  kept: 4
  spares: yolo-no-test-split
- name: a picture outside the splits
  base: yolo
  files:
    data.yaml: '@remove'
    preview.png: '@png'
  status: 0
  kept: 4
- name: class folders with a data.yaml
  base: folders
  files:
    data.yaml: "train: train\nval: val\nnames: [cat, dog]\n"
  status: 0
  kept: 8
  prints: layout folders
