# How the reading is chosen, and the flags that correct it.
- name: masks in a folder whose name is on no list
  base: nothing
  files:
    'fotos/{0,1,2,3}.png': '@png'
    'zeichnung/{0,1,2}.png': '@stripes 0,1'
    zeichnung/3.png: '@stripes 0,1 32 24'
  status: 1
  kept: 3
  fires: mask-size
  quarantined: fotos/3.png
  prints: [layout masks, 'zeichnung/0.png, for fotos/0.png']
- name: class folders that count their photos alike
  base: nothing
  files:
    '{mask,face}/{0,1,2,3,4,5}.png': '@png'
  status: 0
  kept: 12
  prints: [layout folders, "0 'face' (6) and 1 'mask' (6)"]
- name: masks beside their photos under another extension
  base: nothing
  files:
    '{dent,sound}/p{0,1,2}.jpg': '@jpeg'
    '{dent,sound}/p{0,1,2}.png': '@stripes 0,255'
  status: 0
  kept: 6
  spares: masks-need-mapping
  says: a background and one class
  prints: layout masks
- name: two images and a mask for each change
  base: nothing
  files:
    '{A,B}/t{0,1,2}.png': '@png'
    'label/t{0,1,2}.png': '@stripes 0,1'
    B/t2.png: '@remove'
  status: 1
  kept: 2
  fires: missing-partner
  quarantined: A/t2.png
- name: a folder for each scene
  base: nothing
  files:
    'scene{1,2,3}/{input,gt}.png': '@png'
  status: 0
  kept: 3
  prints: 'scene1/gt.png, for scene1/input.png'
- name: several inputs for one target
  base: nothing
  files:
    'clear/{1,2}.png': '@png'
    'hazy/{1_1_0.85,1_2_0.91,2_1_0.72,2_2_0.64}.png': '@png'
  status: 0
  kept: 4
  prints: layout pairs
- name: folders whose images look alike
  base: nothing
  files:
    vorher/0.png: '@tiles 0 96 96 40'
    vorher/1.png: '@tiles 1 96 96 40'
    vorher/2.png: '@tiles 2 96 96 40'
    nachher/0.png: '@tiles 0'
    nachher/1.png: '@tiles 1'
    nachher/2.png: '@tiles 2'
  status: 0
  kept: 3
  spares: near-duplicate
  prints: [layout pairs, In doubt, --layout folders]
- name: fix stops on a doubt
  base: nothing
  files:
    '{colour,heat}/shot_{1037,1074,1111,1148,1185}.png': '@png'
    heat/shot_1111.png: '@image sound.png 40'
  status: 1
  kept: 4
  fires: truncated-image
  quarantined: [colour/shot_1111.png, heat/shot_1111.png]
  damaged: heat/shot_1111.png
  incurable: true
  fix_refuses: pass --layout pairs or --layout folders
- name: a flag settles the doubt
  base: nothing
  files:
    '{colour,heat}/shot_{1037,1074,1111,1148,1185}.png': '@png'
    heat/shot_1111.png: '@image sound.png 40'
  flags: --layout folders
  status: 1
  kept: 9
  fires: truncated-image
  quarantined: heat/shot_1111.png
  damaged: heat/shot_1111.png
- name: previews beside masks
  base: masks
  files:
    'previews/p{0,1,2,3,4}.png': '@png'
  status: 0
  kept: 3
  spares: [missing-mask, unlisted-file]
- name: an anomaly set with masks of its defects
  base: nothing
  files:
    '{train/good,test/good,test/dent,test/stain}/{0,1,2}.png': '@png'
    'ground_truth/{dent,stain}/{0,1,2}_mask.png': '@stripes 0,255'
    ground_truth/stain/2_mask.png: '@remove'
  status: 1
  kept: 11
  fires: missing-mask
  quarantined: test/stain/2.png
- name: an anomaly set without masks
  base: nothing
  files:
    '{train/good,test/good,test/dent}/p{0,1}.png': '@png'
  status: 0
  kept: 6
  fires: splits-have-own-classes
- name: other people for testing
  base: nothing
  files:
    'train/{ann,bo,cy,di}/p0.png': '@png'
    'test/{ed,flo}/p0.png': '@png'
  status: 0
  kept: 6
  fires: splits-have-own-classes
- name: the same classes under other names
  base: nothing
  files:
    'train/{cat,dog,fox,owl}/p0.png': '@png'
    'test/{cats,dogs,foxes,owls}/p0.png': '@png'
  status: 1
  kept: 8
  incurable: true
  fires: split-classes
  spares: splits-have-own-classes
- name: examples beside the folder of the classes
  base: nothing
  files:
    'data/{cat,dog}/p{0,1,2,3,4}.png': '@png'
    examples/shown.png: '@png'
  status: 0
  kept: 10
  fires: unlisted-file
  prints: "0 'cat' (5) and 1 'dog' (5)"
- name: two domains
  base: nothing
  files:
    '{trainA,trainB}/{0,1,2}.png': '@png'
  status: 0
  kept: 6
  prints: [layout images, are not classes]
- name: domains with the same classes
  base: nothing
  files:
    '{art,photo}/{cat,dog,owl}/p0.png': '@png'
  status: 0
  kept: 6
  prints: 3 classes
- name: flags say where the masks are and what to leave out
  base: nothing
  files:
    '{foto,alt}/{0,1,2}.png': '@png'
    'plan/{0,1}-z.png': '@stripes 0,1'
  flags: "--masks 'plan/{}-z.png' --exclude alt"
  status: 1
  kept: 2
  fires: missing-mask
  quarantined: foto/2.png
- name: a flag says where the targets are
  base: nothing
  files:
    '{train,val}/{x,y}/{0,1}.png': '@png'
  flags: "--targets '*/y/{}.png'"
  status: 0
  kept: 4
  spares: split-leak
  prints: 'train/y/0.png, for train/x/0.png'
- name: a pattern that fits no file
  base: masks
  flags: "--masks 'gt/{}.png'"
  status: 2
  prints: "fits 'gt/{}.png'"
- name: a pattern without the name
  base: masks
  flags: --masks masks
  status: 2
  prints: must have one {}
- name: one stray label file among class folders
  base: nothing
  files:
    '{cat,dog}/p{0,1,2,3,4,5}.png': '@png'
    cat/p0.txt: "0 0.5 0.5 0.2 0.2\n"
  status: 0
  kept: 12
  prints: layout folders
- name: a table of all the images beside those of the splits
  base: pictures
  files:
    all.csv: "image,label\np0.png,0\np1.png,1\np2.png,1\n"
    train.csv: "image,label\np0.png,0\np1.png,1\n"
    val.csv: "image,label\np2.png,1\n"
  status: 0
  kept: 3
  fires: unread-files
  spares: listed-twice
- name: paths from the folder of the project
  base: nothing
  files:
    'images/p{0,1,2}.png': '@png'
    train.csv: "path,label\ndata/images/p0.png,0\ndata/images/p1.png,1\ndata/images/P2.png,1\n"
  status: 1
  kept: 3
  fires: path-spelling
  clean: {train.csv: '~data/images/p2.png'}
- name: ids without their zeros
  base: nothing
  files:
    'scans/00{0,1,2}.png': '@png'
    labels.csv: "id,label\n0,0\n1,1\n2,1\n"
  status: 0
  kept: 3
  prints: scans/NAME.png with 3
- name: bare names in the folders of their classes
  base: nothing
  files:
    'all/{cat,dog}/{0,1}.png': '@png'
    labels.csv: "filename,class\n0.png,cat\n1.png,cat\n0.png,dog\n1.png,dog\n"
  status: 0
  kept: 4
  spares: [listed-twice, unlisted-file]
- name: columns set apart by spaces
  base: pictures
  files:
    labels.txt: "image   label  weight\np0.png  0      1\np1.png  1      2\np9.png  1      1\np2.png  0      1\n"
  status: 1
  kept: 3
  fires: missing-file
  quarantined: p9.png
- name: a space before the name of a column
  base: pictures
  files:
    labels.csv: "image, label\np0.png,0\np1.png,1\np2.png,1\n"
  status: 0
  kept: 3
  fires: csv-spaced-header
- name: a space inside the name of a column
  base: pictures
  files:
    labels.csv: "image,class label\np0.png,0\np1.png,1\np2.png,1\n"
  status: 0
  kept: 3
  spares: csv-spaced-header
- name: transcripts in a column named label
  base: nothing
  files:
    '{0,1,2,3,4}{0,1,2,3,4}.png': '@png'
  run: '{ echo image,label; for f in *.png; do echo $f,$(echo ${f%.png} | tr 0-4 A-E)X; done; } >labels.csv'
  status: 0
  kept: 25
  prints: "texts are in the column 'label'"
- name: the digits of captchas
  base: nothing
  files:
    '{1,2,3,4,5}7{0,1,2,3,4}9.png': '@png'
  run: 'for f in *.png; do echo $f ${f%.png}; done >train.txt'
  status: 0
  kept: 25
  prints: an image and its text
- name: class folders that count alike, with one file from the other
  base: tints
  run: mv red/r00.png blue
  status: 0
  kept: 60
  spares: missing-partner
  prints: layout folders
- name: a prefix and a suffix
  base: pictures
  files:
    train.jsonl: |
      {"image": "p0.png", "prefix": "detect cat", "suffix": "<loc0001><loc0100><loc0700><loc0800> cat"}
      {"image": "p1.png", "prefix": "detect cat", "suffix": "<loc0009><loc0100><loc0700><loc0800> cat"}
      {"image": "p2.png", "prefix": "detect cat", "suffix": "<loc0018><loc0100><loc0700><loc0800> cat"}
  status: 0
  kept: 3
  prints: "'suffix'"
- name: angles are no classes
  base: pictures
  files:
    labels.csv: "image,label\np0.png,-20\np1.png,-7\np2.png,-90\n"
  status: 0
  kept: 3
- name: every path leads nowhere
  base: nothing
  files:
    '{0,1}{0,1,2,3,4,5}.png': '@png'
  run: '{ echo image,label; for f in *.png; do echo x$f,0; done; } >train.csv'
  status: 1
  kept: 12
  fires: missing-file
  says: 12 of 12 samples
  incurable: true
  fix_refuses: the reading is in doubt
- name: every path has backslashes
  base: nothing
  files:
    'images/{0,1,2,3}{0,1,2,3,4}.png': '@png'
  run: '{ echo image,label; for f in images/*; do echo "images\\${f#*/},0"; done; } >train.csv'
  status: 1
  kept: 20
  fires: backslash-path
  says: 20 of 20 samples
  clean: {train.csv: '~images/34.png'}
- name: images in a zip file beside their labels
  base: coco
  run: 'python3 -m zipfile -c photos.zip $(find . -name "*.png"); find . -name "*.png" -delete'
  status: 0
  kept: 3
  prints: layout coco
- name: an empty file of labels
  base: pictures
  files:
    annotations.xml: ''
  status: 1
  kept: 3
  incurable: true
  fires: empty-label-file
- name: an empty file that is not named as labels
  base: pictures
  files:
    notes.xml: ''
  status: 0
  kept: 3
  spares: empty-label-file
- name: a class file with numbers and a comment
  base: names
  files:
    classes.txt: "# the classes\n0: cat\n1: dog\n"
  status: 0
  kept: 3
  prints: "classes.txt: 0 'cat' (2) and 1 'dog'"
- name: a class file with a header, semicolons and the index last
  base: rows
  files:
    classes.csv: "name;id\ncat;0\ndog;1\n"
  status: 1
  kept: 2
  fires: label-out-of-range
  quarantined: p2.png
- name: a colour map with an index column and a quoted comma
  base: colour-masks
  files:
    class_dict.csv: ",name,r,g,b\n0,\"void, other\",0,0,0\n1,road,128,64,128\n2,tree,0,128,0\n"
  status: 0
  kept: 3
  prints: "'void, other'"
- name: a colour map with opacities
  base: colour-masks
  files:
    class_dict.csv: "void,0,0,0,255\nroad,128,64,128,255\ntree,0,128,0,255\n"
  status: 0
  kept: 3
- name: black and white masks in several channels
  base: masks
  files:
    'masks/p{0,1}.png': '@channels 0,255 3'
    masks/p2.png: '@stripes 0,255'
  status: 0
  kept: 3
  fires: masks-need-mapping
- name: augmentations of an export
  base: nothing
  files:
    train/a_jpg.rf.01.png: '@tiles 1'
    train/a_jpg.rf.02.png: '@tiles 1 96 96 80'
    train/b_jpg.rf.03.png: '@tiles 2'
  status: 0
  kept: 3
  fires: augmented-copies
- name: a copy under the name of another source
  base: nothing
  files:
    train/a_jpg.rf.01.png: '@tiles 1'
    train/b_jpg.rf.02.png: '@tiles 1 96 96 80'
  status: 0
  kept: 2
  fires: near-duplicate
  spares: augmented-copies
- name: a copy without a label file
  base: yolo
  run: cp images/train/p0.png images/train/twin.png
  status: 0
  kept: 4
  fires: [conflicting-labels, duplicate-image]
  says: so is background
- name: bare names in class folders, which start again in each split
  base: nothing
  files:
    '{train,test}/cat/c{0,1}.png': '@png'
    '{train,test}/dog/d{0,1}.png': '@png'
    '{train,test}.csv': "filename,class\nc0.png,cat\nc1.png,cat\nd0.png,dog\nd1.png,dog\n"
  status: 0
  kept: 8
  spares: split-leak
