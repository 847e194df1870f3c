- name: imagefolder on sound class folders
  base: folders
  flags: --rules huggingface
  status: 0
  kept: 8
  spares: [imagefolder-labels, imagefolder-zip, loader-skips-images, loader-misreads-split, loader-ignores-labels]
- name: imagefolder needs two classes in train, with one picture each
  base: folders
  files:
    'train/{cat,dog}/p1.png': '@remove'
  flags: '--rules huggingface'
  status: 0
  kept: 6
  spares: imagefolder-labels
- name: classify can split the classes itself if one of them has two pictures
  base: nothing
  files:
    '{cat/p0,cat/p1,dog/p0}.png': '@png'
  flags: '--rules ultralytics'
  status: 0
  kept: 3
  spares: loader-misreads-split
- name: kohya reads a.txt though a.png.txt lies beside it
  base: nothing
  files:
    'img/10_toy/p{0,1}.png': '@png 64 64'
    'img/10_toy/p{0,1}.txt': "a toy\n"
    img/10_toy/p0.png.txt: "a toy\n"
  flags: '--rules kohya'
  status: 0
  kept: 2
  fires: unread-files
  spares: loader-ignores-labels
- name: imagefolder with one nested picture
  base: folders
  files:
    train/cat/kittens/x.png: '@png'
  flags: --rules huggingface
  status: 1
  kept: 9
  fires: imagefolder-labels
  says: different folder depth
  incurable: true
- name: imagefolder with subfolders in every class
  base: nothing
  files:
    '{cat,dog}/{day,night}/p.png': '@png'
  flags: --rules huggingface
  status: 1
  kept: 4
  fires: imagefolder-labels
  says: the label 'day'
  incurable: true
- name: imagefolder with a zip
  base: folders
  files:
    train/old.zip: x
  flags: --rules huggingface
  status: 1
  kept: 8
  fires: imagefolder-zip
  incurable: true
- name: imagefolder with a zip outside the splits
  base: folders
  files:
    old.zip: x
  flags: --rules huggingface
  status: 0
  kept: 8
  fires: unread-files
  spares: imagefolder-zip
- name: imagefolder with two underscores
  base: nothing
  files:
    '{cat,dog,__background__}/p.png': '@png'
  flags: --rules huggingface
  status: 1
  kept: 3
  fires: loader-skips-images
  incurable: true
- name: imagefolder with a linked class
  base: nothing
  files:
    '{cat,dog,fox}/p.png': '@png'
  run: mv fox ../foxes; ln -s ../foxes fox
  flags: --rules huggingface --layout folders
  status: 1
  needs_copy: true
  kept: 3
  fires: loader-skips-images
  says: the folder is a link
- name: imagefolder with a class named like a split
  base: nothing
  files:
    '{freight_train,car}/p.png': '@png'
  flags: --rules huggingface
  status: 1
  kept: 2
  fires: [loader-skips-images, imagefolder-labels]
  incurable: true
- name: imagefolder with capital splits
  base: nothing
  files:
    '{Train,Test}/{cat,dog}/p.png': '@png'
  flags: --rules huggingface
  status: 1
  kept: 4
  fires: loader-misreads-split
  incurable: true
- name: imagefolder with AVIF
  base: folders
  files:
    train/cat/x.avif: '@image sound.avif'
  flags: --rules huggingface
  status: 0
  kept: 8
  fires: skipped-extension
- name: imagefolder with a manifest under another name
  base: rows
  run: mv metadata.jsonl captions.jsonl
  flags: --rules huggingface
  status: 1
  kept: 3
  fires: loader-ignores-labels
  incurable: true
- name: imagefolder with caption files
  base: captions
  flags: --rules huggingface
  status: 1
  kept: 3
  fires: loader-ignores-labels
  incurable: true
- name: imagefolder with null in the second manifest
  base: nothing
  files:
    '{a,b}/p.png': '@png'
    a/metadata.jsonl: '{"file_name": "p.png", "text": "x", "place": "studio"}'
    b/metadata.jsonl: '{"file_name": "p.png", "text": "y", "place": null}'
  status: 1
  kept: 2
  fires: late-column
  says: b/metadata.jsonl
  incurable: true
- name: imagefolder with floats in the first manifest
  base: nothing
  files:
    '{a,b}/p.png': '@png'
    a/metadata.jsonl: '{"file_name": "p.png", "text": "x", "weight": 2.5}'
    b/metadata.jsonl: '{"file_name": "p.png", "text": "y", "weight": 1}'
  status: 1
  kept: 2
  fires: late-float
  clean:
    b/metadata.jsonl: '~"weight": 1.0'
- name: a link back up
  base: folders
  run: ln -s .. train/cat/up
  status: 1
  needs_copy: true
  kept: 8
  fires: link-loop
- name: classify on sound class folders
  base: folders
  flags: --rules ultralytics
  status: 0
  kept: 8
  spares: loader-misreads-split
- name: classify with a run among the classes
  base: folders
  files:
    train/weights/last.pt: x
  flags: --rules ultralytics
  status: 1
  kept: 8
  fires: folder-is-no-class
  incurable: true
- name: classify with training and testing
  base: nothing
  files:
    '{training,testing}/{cat,dog}/p.png': '@png'
  flags: --rules ultralytics
  status: 1
  kept: 4
  fires: loader-misreads-split
  incurable: true
- name: classify with a split named dev
  base: folders
  run: mv val dev
  flags: --rules ultralytics
  status: 1
  kept: 8
  fires: [loader-misreads-split, loader-skips-images]
  incurable: true
- name: keras on sound class folders
  base: folders
  files:
    train/.ipynb_checkpoints/notes.md: x
    train/cat/x.bmp: '@image sound.bmp'
  flags: --rules keras
  status: 0
  kept: 9
  spares: [keras-image-format, folder-is-no-class]
- name: keras with a TIFF named .png
  base: folders
  files:
    train/cat/x.png: '@image sound.tif'
  flags: --rules keras
  status: 1
  kept: 8
  fires: [keras-image-format, wrong-extension]
  quarantined: train/cat/x.png
- name: keras with a palette BMP
  base: folders
  files:
    train/cat/x.bmp: '@image mask.bmp'
  flags: --rules keras
  status: 1
  kept: 8
  fires: keras-image-format
  quarantined: train/cat/x.bmp
- name: keras with a linked subfolder
  base: folders
  files:
    train/cat/more/x.png: '@png'
  run: mv train/cat/more ../more; ln -s ../../../more train/cat/more
  flags: --rules keras
  status: 1
  needs_copy: true
  kept: 9
  fires: loader-skips-images
- name: kohya on a sound folder
  base: nothing
  files:
    'img/10_toy/p{0,1}.png': '@png 64 64'
    'img/10_toy/p{0,1}.txt': "a toy\n\n"
  flags: --rules kohya
  status: 0
  kept: 2
  spares: [caption-first-line, caption-more-lines, kohya-small-image, loader-skips-images]
- name: kohya with a subfolder, a TIFF and a small picture
  base: nothing
  files:
    '10_toy/{p0,more/p1}.png': '@png 64 64'
    10_toy/small.png: '@png 64 63'
    10_toy/scan.tif: '@image sound.tif'
    '10_toy/{p0,more/p1,scan}.txt': "a toy\n"
    10_toy/small.txt: "a toy\non a table\n"
  flags: --rules kohya
  status: 1
  kept: 3
  fires: [loader-skips-images, skipped-extension, kohya-small-image, caption-more-lines]
  incurable: true
- name: kohya with a blank first line
  base: nothing
  files:
    '10_toy/p{0,1,2}.png': '@png 64 64'
    '10_toy/p{0,1}.txt': "a toy\n"
    10_toy/p2.txt: "\na toy\n"
  flags: --rules kohya
  status: 1
  kept: 2
  fires: caption-first-line
  quarantined: 10_toy/p2.png
- name: kohya with captions named a.png.txt
  base: nothing
  files:
    '10_toy/p{0,1}.png': '@png 64 64'
    '10_toy/p{0,1}.png.txt': "a toy\n"
  flags: --rules kohya
  status: 1
  kept: 2
  fires: loader-ignores-labels
  incurable: true
- name: the COCO profile on class folders
  base: folders
  flags: --rules coco
  status: 0
  kept: 8
  fires: loader-ignores-labels
- name: imagefolder with one class in train
  base: folders
  files:
    train/dog: '@remove'
  flags: --rules huggingface
  status: 1
  kept: 6
  fires: [imagefolder-labels, split-classes]
  incurable: true
- name: imagefolder with mixed case in an extension
  base: folders
  files:
    train/dog/x.Png: '@png'
  flags: --rules huggingface
  status: 0
  kept: 9
- name: classify with no splits and a linked subfolder
  base: nothing
  files:
    '{cat,dog,dog/more}/p{0,1}.png': '@png'
  run: mv dog/more ../more; ln -s ../../more dog/more
  flags: --rules ultralytics
  status: 1
  needs_copy: true
  kept: 6
  fires: loader-skips-images
- name: classify with no splits and one picture of each class
  base: nothing
  files:
    '{cat,dog}/p.png': '@png'
  flags: --rules ultralytics
  status: 1
  kept: 2
  fires: loader-misreads-split
  incurable: true
- name: imagefolder with a split's word in a class of that split
  base: nothing
  files:
    'train/{car,freight_train}/p.png': '@png'
  flags: --rules huggingface
  status: 1
  kept: 2
  fires: imagefolder-repeats
  incurable: true
- name: imagefolder with a split inside a folder of the same name
  base: nothing
  files:
    'train/train/{car,bus}/p.png': '@png'
  flags: --rules huggingface
  status: 0
  kept: 2
  spares: imagefolder-repeats
- name: imagefolder with documents under the words of two splits
  base: splits
  files:
    train/docs/test/a.md: x
  status: 0
  kept: 4
  spares: file-in-two-splits
- name: imagefolder with True among the numbers of one split
  base: nothing
  files:
    '{train,test}/p{0,1}.png': '@png'
    train/metadata.csv: "file_name,label,count\np0.png,0,3\np1.png,1,4\n"
    test/metadata.csv: "file_name,label,count\np0.png,0,3\np1.png,1,True\n"
  status: 1
  kept: 4
  fires: split-columns
  incurable: true
