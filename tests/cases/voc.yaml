# Pascal VOC.
- name: healthy
  base: voc
  flags: '--classes cat,dog'
  status: 0
  kept: 3
  prints: layout voc
- name: beside the images
  base: voc-beside
  flags: '--classes cat,dog'
  status: 0
  kept: 3
  prints: layout voc
- name: inside VOCdevkit
  base: voc
  run: mkdir -p VOCdevkit/VOC2007; mv Annotations ImageSets JPEGImages VOCdevkit/VOC2007
  status: 0
  kept: 3
  spares: ["split-leak", "voc-unlisted", "voc-not-jpg"]
- name: splits in folders, with the same names in each
  base: nothing
  files:
    'images/{train,val}/p{0,1}.png': '@png'
    'annotations/{train,val}/p{0,1}.xml': '<annotation><size><width>64</width><height>48</height></size></annotation>'
  status: 0
  kept: 4
  spares: unlabelled-image
- name: one file
  base: voc
  path: Annotations/p1.xml
  status: 0
  kept: 1
- name: the images are elsewhere
  base: voc-beside
  run: mkdir ../pictures; mv *.png ../pictures
  status: 2
  prints: '--images'
- name: the images are where --images says
  base: voc-beside
  run: mkdir ../pictures; mv *.png ../pictures
  flags: '--images pictures'
  status: 0
  kept: 3
  spares: outside-root
- name: --images names no folder
  base: voc
  flags: '--images nowhere'
  status: 2
  prints: nowhere is not a folder
- name: --images for class folders
  base: folders
  flags: '--images set'
  status: 2
  prints: '--images has nothing to apply to'
- name: a byte-order mark, CRLF and decimals
  base: voc
  run: 'sed -i ''1s/^/\xef\xbb\xbf/; s/$/\r/; s/>4</> 4.0 </'' Annotations/p1.xml'
  status: 0
  kept: 3
  spares: ["byte-order-mark", "malformed-label-file"]
- name: UTF-16
  base: voc
  run: 'iconv -t utf-16 Annotations/p1.xml > a; mv a Annotations/p1.xml'
  status: 0
  kept: 3
  spares: encoding
- name: Latin-1 that is declared
  base: voc
  files:
    'Annotations/p1.xml': '@replace <annotation> => <?xml version="1.0" encoding="ISO-8859-1"?><annotation><folder>café</folder>'
  run: 'iconv -t latin1 Annotations/p1.xml > a; mv a Annotations/p1.xml'
  status: 0
  kept: 3
  spares: undecodable-text
- name: GBK, which ElementTree cannot read
  base: voc
  files:
    'Annotations/p1.xml': '@replace <annotation> => <?xml version="1.0" encoding="GBK"?><annotation><folder>图片</folder>'
  run: 'iconv -t gbk Annotations/p1.xml > a; mv a Annotations/p1.xml'
  status: 1
  kept: 3
  fires: encoding
  clean: {"Annotations/p1.xml": "~encoding=\"UTF-8\"?><annotation><folder>图片"}
- name: UTF-8 that declares UTF-16
  base: voc
  files:
    'Annotations/p1.xml': '@replace <annotation> => <?xml version="1.0" encoding="utf-16"?><annotation>'
  status: 1
  kept: 3
  fires: encoding
- name: truncated
  base: voc
  files:
    'Annotations/p1.xml': '<annotation><size><width>6'
  status: 1
  kept: 2
  fires: malformed-label-file
  says: truncated
  quarantined: JPEGImages/p1.jpg
  clean: {"ImageSets/Main/train.txt": "p0\n", "ImageSets/Main/trainval.txt": "p0\np2\n"}
- name: a bare ampersand
  base: voc
  files:
    'Annotations/p1.xml': '@replace <size> => <path>C:\cats & dogs</path><size>'
  status: 1
  kept: 2
  fires: malformed-label-file
  says: &amp;
  quarantined: JPEGImages/p1.jpg
- name: an entity from another file
  base: voc
  files:
    'Annotations/p1.xml': '@replace <annotation> => <!DOCTYPE a [<!ENTITY e SYSTEM "../ImageSets/Main/val.txt">]><annotation><folder>&e;</folder>'
  status: 1
  kept: 2
  fires: malformed-label-file
  quarantined: JPEGImages/p1.jpg
- name: an unknown class
  base: voc
  files:
    'Annotations/p1.xml': '@replace >cat< => >cow<'
  flags: '--classes cat,dog'
  status: 1
  kept: 2
  fires: unknown-class
  quarantined: JPEGImages/p1.jpg
- name: a class in capitals
  base: voc
  files:
    'Annotations/p1.xml': '@replace >cat< => >Cat<'
  flags: '--classes cat,dog'
  status: 1
  kept: 3
  fires: unknown-class
  clean: {"Annotations/p1.xml": "~<name>cat</name>"}
- name: a box without area
  base: voc
  files:
    'Annotations/p1.xml': '@replace <xmax>30 => <xmax>4'
  status: 1
  kept: 3
  fires: empty-box
  clean: {"Annotations/p1.xml": "~</size>\n  <object><name>dog"}
- name: a box outside
  base: voc
  files:
    'Annotations/p1.xml': '@replace <xmax>30 => <xmax>90'
  status: 1
  kept: 2
  fires: box-outside-image
  quarantined: JPEGImages/p1.jpg
  advice: {"box-outside-image": "fix --repair clip-boxes"}
- name: a decimal comma
  base: voc
  files:
    'Annotations/p1.xml': '@replace <xmin>4 => <xmin>4,5'
  status: 1
  kept: 2
  fires: malformed-annotation
  says: xmin
  quarantined: JPEGImages/p1.jpg
- name: parts are no objects
  base: voc
  files:
    'Annotations/p1.xml': '@replace <name>cat</name> => <name>cat</name><part><name>head</name><bndbox><xmin>5</xmin></bndbox></part>'
  flags: '--classes cat,dog'
  status: 0
  kept: 3
  spares: unknown-class
- name: another size
  base: voc
  files:
    'Annotations/p1.xml': '@replace <width>64 => <width>640'
  status: 1
  kept: 2
  fires: declared-size
  quarantined: JPEGImages/p1.jpg
- name: the size 0 by 0
  base: voc
  files:
    'Annotations/p1.xml': '@replace <width>64</width><height>48 => <width>0</width><height>0'
  status: 1
  kept: 3
  fires: declared-size
  clean: {"Annotations/p1.xml": "~<width>64</width><height>48</height>"}
- name: no difficult
  base: voc
  files:
    'Annotations/p1.xml': '@replace <difficult>0</difficult> => '
  status: 0
  kept: 3
  fires: voc-missing-field
- name: no depth
  base: voc
  files:
    'Annotations/p1.xml': '@replace <depth>3</depth> => '
  status: 0
  kept: 3
  spares: ["voc-missing-field", "voc-zero-minimum"]
- name: a box that starts at 0
  base: voc
  files:
    'Annotations/p1.xml': '@replace <xmin>4 => <xmin>0'
  status: 0
  kept: 3
  fires: voc-zero-minimum
- name: the filename of another image
  base: voc
  files:
    'Annotations/p1.xml': '@replace <size> => <filename>p0.jpg</filename><size>'
  status: 0
  kept: 3
  fires: label-names-other-image
  clean: {"Annotations/p1.xml": "~p0.jpg"}
- name: the filename from before a renaming
  base: voc
  files:
    'Annotations/p1.xml': '@replace <size> => <filename>IMG_7.JPG</filename><size>'
  status: 0
  kept: 3
  fires: label-names-other-image
  clean: {"Annotations/p1.xml": "~<filename>p1.jpg<"}
- name: a filename without its extension
  base: voc
  files:
    'Annotations/p1.xml': '@replace <size> => <filename>p1</filename><size>'
  status: 0
  kept: 3
  spares: label-names-other-image
- name: only the filename leads to the image
  base: voc-beside
  files:
    'p1.xml': '@replace <size> => <filename>p1.png</filename><size>'
  run: mv p1.xml first.xml
  status: 0
  kept: 3
  spares: unlabelled-image
- name: an image without a file
  base: voc-beside
  files:
    'p1.xml': '@remove'
  status: 0
  kept: 3
  fires: unlabelled-image
- name: a file without an image
  base: voc
  files:
    'JPEGImages/p1.jpg': '@remove'
  status: 1
  kept: 2
  fires: missing-file
  quarantined: JPEGImages/p1.jpg
- name: an id without a file
  base: voc
  files:
    'Annotations/p1.xml': '@remove'
  status: 1
  kept: 2
  fires: missing-label-file
  quarantined: JPEGImages/p1.jpg
- name: an id without anything
  base: voc
  files:
    'ImageSets/Main/train.txt': '+gone'
  status: 1
  kept: 3
  fires: ["missing-label-file", "missing-file"]
  quarantined: JPEGImages/gone.jpg
  says: gone
  clean: {"ImageSets/Main/train.txt": "@base"}
- name: a test split without labels
  base: voc
  files:
    'JPEGImages/p3.jpg': '@jpeg'
    'ImageSets/Main/test.txt': "p3\n"
  status: 0
  kept: 4
  spares: missing-label-file
- name: an id in two splits
  base: voc
  files:
    'ImageSets/Main/val.txt': '+p0'
  status: 0
  kept: 4
  fires: ["split-leak", "listed-twice"]
- name: a blank line and an extension
  base: voc
  files:
    'ImageSets/Main/train.txt': "p0.jpg\n\np1\n"
  status: 1
  kept: 3
  fires: voc-list-line
  clean: {"ImageSets/Main/train.txt": "@base"}
- name: a list with CRLF and no last line break
  base: voc
  files:
    'ImageSets/Main/train.txt': "p0\r\np1"
  status: 0
  kept: 3
  spares: voc-list-line
- name: a list with a byte-order mark
  base: voc
  files:
    'ImageSets/Main/train.txt': "\uFEFFp0\np1\n"
  status: 1
  kept: 3
  fires: byte-order-mark
  clean: {"ImageSets/Main/train.txt": "@base"}
- name: lists for each class
  base: voc
  files:
    'ImageSets/Main/cat_train.txt': "p0  1\np1 -1\n"
  status: 0
  kept: 3
  spares: unread-files
- name: a file in no list
  base: voc
  files:
    'ImageSets/Main/train.txt': "p0\n"
    'ImageSets/Main/trainval.txt': '@remove'
  status: 0
  kept: 3
  fires: voc-unlisted
- name: a PNG in the lists
  base: voc
  files:
    'JPEGImages/p1.jpg': '@remove'
    'JPEGImages/p1.png': '@png'
  status: 0
  kept: 3
  fires: voc-not-jpg
- name: masks beside the boxes
  base: voc
  files:
    'SegmentationClass/p{0,1,2}.png': '@stripes 0,1,255'
  status: 0
  kept: 3
  fires: unread-files
  says: '--task segmentation'
  advice: {unread-files: --task segmentation}
- name: the masks in place of the boxes
  base: voc
  files:
    'SegmentationClass/p{0,1,2}.png': '@stripes 0,1,255'
  flags: '--task segmentation'
  status: 0
  kept: 3
  fires: other-files
  prints: layout masks
- name: turned boxes
  base: nothing
  files:
    '{cat,dog}/p{0,1}.png': '@png'
    'cat/p0.xml': '<annotation><object><robndbox/></object></annotation>'
  status: 2
  prints: other shapes
