- name: sound files keep their bytes
  base: coco
  flags: '--num-classes 4'
  status: 0
  kept: 3
  spares: [coco-id, coco-file, coco-unknown-image, coco-category-clash, coco-category-ids, coco-id-zero, coco-missing-field, coco-segmentation, declared-size, odd-polygon]
  clean:
    coco.json: '@base'
- name: an annotation may have the id of an image, and image ids may start at 0
  base: coco
  run: 'sed -i ''s/"id": 12,/"id": 2,/; s/"id": 1, "file/"id": 0, "file/; s/"image_id": 1,/"image_id": 0,/'' coco.json'
  status: 0
  kept: 3
  spares: [coco-id, coco-unknown-image]
- name: the file of the test split may have no images
  base: coco splits
  files:
    test/coco.json: '{"images": [], "annotations": [], "categories": [{"id": 1, "name": "cat"}, {"id": 3, "name": "dog"}]}'
  status: 0
  kept: 4
  spares: coco-file
- name: the same categories in another order do not clash
  base: coco splits
  files:
    valid/coco.json: '@replace {"id": 1, "name": "cat"}, {"id": 3, "name": "dog"} => {"id": 3, "name": "dog"}, {"id": 1, "name": "cat"}'
  status: 0
  kept: 4
  fires: coco-category-lists
  spares: coco-category-clash
- name: the highest category id may be one below the number of classes
  base: coco
  run: 'sed -i ''s/"category_id": 3/"category_id": 2/; s/"id": 3, "name"/"id": 2, "name"/'' coco.json'
  flags: '--num-classes 3'
  status: 0
  kept: 3
  spares: coco-category-ids
- name: the name of one category may begin with that of another
  base: coco
  files:
    coco.json: '@replace "dog" => "cat2"'
  status: 0
  kept: 3
  spares: coco-category-name
- name: iscrowd may be written as false
  base: coco
  files:
    coco.json: '@replace "iscrowd": 0 => "iscrowd": false'
  status: 0
  kept: 3
  spares: coco-missing-field
- name: a declared size may be written as floats
  base: coco
  files:
    coco.json: '@replace "width": 64, "height": 48 => "width": 64.0, "height": 48.0'
  status: 0
  kept: 3
  spares: declared-size
- name: a polygon of three points may pass the edges by two pixels
  base: coco
  files:
    coco.json: '@replace [[4, 4, 24, 4, 24, 24]] => [[-2, -2, 66, -2, 66, 50]]'
  status: 0
  kept: 3
  spares: odd-polygon
- name: UTF-16
  base: coco
  run: 'iconv -t utf16 coco.json -o t; mv t coco.json'
  status: 1
  kept: 3
  fires: encoding
  clean:
    coco.json: '@base'
- name: UTF-16 without a mark
  base: coco
  run: 'iconv -t utf16le coco.json -o t; mv t coco.json'
  status: 1
  incurable: true
  fires: coco-file
  says: --encoding utf-16-le
- name: 'a class name in cp1252, not named'
  base: coco
  run: >-
    sed -i 's/"name": "/&\xe4/' coco.json
  status: 1
  incurable: true
  kept: 3
  fires: coco-file
  says: encoding with --encoding
- name: byte-order mark
  base: coco
  files:
    coco.json: "@replace {\"images\" => \uFEFF{\"images\""
  status: 1
  kept: 3
  fires: byte-order-mark
  clean:
    coco.json: '@base'
- name: cut off
  base: coco
  run: truncate -s -150 coco.json
  status: 1
  incurable: true
  kept: 3
  fires: coco-file
  says: 'coco.json:9'
- name: annotation id twice
  base: coco
  files:
    coco.json: '@replace "id": 12 => "id": 11'
  status: 1
  kept: 3
  fires: coco-id
  clean:
    coco.json: '~{"id": 1, "image_id": 3'
- name: annotation id 0
  base: coco
  files:
    coco.json: '@replace "id": 12 => "id": 0'
  status: 0
  kept: 3
  fires: coco-id-zero
  advice: {coco-id-zero: fix}
  clean:
    coco.json: '~{"id": 0, "image_id": 3'
- name: a crowd with the id 0
  base: coco
  files:
    coco.json: '@replace "id": 13 => "id": 0'
  status: 0
  kept: 3
  spares: coco-id-zero
- name: image id in quotes
  base: coco
  files:
    coco.json: '@replace "image_id": 3 => "image_id": "3"'
  status: 1
  kept: 3
  fires: coco-id
  clean:
    coco.json: '@base'
- name: image id twice
  base: coco
  files:
    coco.json: '@replace "id": 3, "file => "id": 1, "file'
  status: 1
  kept: 1
  fires: [coco-id, coco-unknown-image, quarantine-side-effect]
  quarantined: [p0.png, p2.png]
- name: unknown image
  base: coco
  files:
    coco.json: '@replace "image_id": 2 => "image_id": 9'
  status: 1
  kept: 3
  fires: coco-unknown-image
  clean:
    coco.json: "~[3000, 72]}}\n], \"cat"
- name: unknown category
  base: coco
  files:
    coco.json: '@replace "category_id": 3, "bbox": [5 => "category_id": 2, "bbox": [5'
  status: 1
  kept: 2
  fires: unknown-class
  quarantined: p2.png
  clean:
    coco.json: "~\"p1.png\", \"width\": 64, \"height\": 48}\n], \"ann"
- name: the first image goes
  base: coco
  files:
    coco.json: '@replace "p0.png", "width": 64 => "p0.png", "width": 640'
  status: 1
  kept: 2
  fires: [declared-size, coco-segmentation]
  quarantined: p0.png
  clean:
    coco.json: "~{\"images\": [\n  {\"id\": 2,"
- name: repair after the polygons
  base: coco
  files:
    coco.json: '@replace 25]], "category_id": 3 => 25]], "category_id": "3"'
  status: 1
  kept: 3
  fires: label-type
  clean:
    coco.json: '@base'
- name: no area
  base: coco
  files:
    coco.json: '@replace "area": 200,  => '
  status: 1
  kept: 3
  fires: coco-missing-field
  clean:
    coco.json: '~{"area": 400, "id": 12'
- name: box without area
  base: coco
  files:
    coco.json: '@replace [4, 4, 20, 20] => [4, 4, 0, 20]'
  status: 1
  kept: 3
  fires: empty-box
  clean:
    coco.json: "~\"annotations\": [\n  {\"id\": 12"
- name: runs that fall short
  base: coco
  files:
    coco.json: '@replace 3000, 72 => 3000, 71'
  status: 1
  kept: 2
  fires: coco-segmentation
  advice: {coco-segmentation: --task detection}
  quarantined: p0.png
- name: packed runs
  base: coco
  files:
    coco.json: '@replace [3000, 72] => "hm2X2"'
  status: 0
  kept: 3
- name: polygon of two points
  base: coco
  files:
    coco.json: '@replace 5, 25, 25]] => 5]]'
  status: 1
  kept: 2
  fires: coco-segmentation
  quarantined: p2.png
- name: 'the same, for boxes only'
  base: coco
  files:
    coco.json: '@replace 5, 25, 25]] => 5]]'
  flags: '--task detection'
  status: 0
  kept: 3
- name: polygon of seven numbers
  base: coco
  files:
    coco.json: '@replace 25, 25]] => 25, 25, 9]]'
  status: 0
  kept: 3
  fires: odd-polygon
- name: NaN in a polygon
  base: coco
  files:
    coco.json: '@replace 25, 25]] => 25, NaN]]'
  status: 1
  kept: 2
  fires: non-finite-number
  quarantined: p2.png
- name: one id with two names
  base: coco
  files:
    coco.json: '@replace "id": 3, "name": "dog"} => "id": 3, "name": "dog"}, {"id": 3, "name": "emu"}'
  status: 1
  incurable: true
  kept: 3
  fires: coco-category-clash
- name: ids past the class count
  base: coco
  flags: '--num-classes 2'
  status: 0
  kept: 3
  fires: coco-category-ids
- name: 'official layout, with captions'
  base: coco
  files:
    annotations/captions_val2017.json: '{"images": [{"id": 1, "file_name": "p0.png"}, {"id": 2, "file_name": "p1.png"}], "annotations": [{"id": 1, "image_id": 1, "caption": "a cat"}]}'
  run: 'mkdir val2017; mv p*.png val2017; mv coco.json annotations/instances_val2017.json'
  status: 1
  kept: 4
  fires: missing-text
- name: one file of the official layout
  base: coco
  run: 'mkdir val2017 annotations; mv p*.png val2017; mv coco.json annotations/instances_val2017.json'
  path: annotations/instances_val2017.json
  status: 0
  kept: 3
- name: empty file
  base: coco
  files:
    coco.json: ''
  status: 1
  incurable: true
  fires: coco-file
- name: a comment before the start
  base: coco
  run: "sed -i '1i // exported' coco.json"
  status: 1
  incurable: true
  fires: coco-file
- name: printed by Python
  base: coco
  files:
    coco.json: "{'images': [{'id': 1, 'file_name': 'p0.png'}], 'annotations': []}"
  status: 1
  incurable: true
  fires: coco-file
  says: single quotes
- name: annotations are null
  base: coco
  files:
    coco.json: '@replace "annotations": [ => "annotations": null, "other": ['
  status: 1
  incurable: true
  kept: 3
  fires: coco-file
- name: training file without annotations
  base: coco
  run: 'sed s/annotations/annotation/ coco.json > train.json; rm coco.json'
  status: 1
  incurable: true
  kept: 3
  fires: coco-file
- name: empty test split
  base: coco
  files:
    test/coco.json: '{"images": [], "annotations": [], "categories": []}'
  status: 0
  kept: 3
- name: width in quotes
  base: coco
  files:
    coco.json: '@replace "p1.png", "width": 64 => "p1.png", "width": "64"'
  status: 1
  kept: 3
  fires: coco-segmentation
  clean:
    coco.json: '@base'
- name: subsets with names of their own
  base: coco
  files:
    images/{day,night}/p{0,1,2}.png: '@png'
  run: 'rm p*.png; mkdir annotations; cp coco.json annotations/instances_day.json; mv coco.json annotations/instances_night.json'
  status: 0
  kept: 6
  spares: unlisted-file
- name: splits that agree
  base: coco splits
  flags: '--classes cat,dog'
  status: 0
  kept: 4
  spares: [coco-no-objects, coco-dropped-object, coco-missing-size, coco-category-lists, coco-category-name, coco-other-classes]
- name: only crowds in one split
  base: coco splits
  files:
    valid/coco.json: '@replace "iscrowd": 0 => "iscrowd": 1'
  status: 1
  incurable: true
  kept: 4
  fires: coco-no-objects
  says: [valid/coco.json, crowd]
- name: no objects in one split
  base: coco splits
  files:
    valid/coco.json: '@replace "annotations": [ => "annotations": [], "old": ['
  status: 1
  incurable: true
  kept: 4
  fires: coco-no-objects
  advice: {coco-no-objects: --layout images}
- name: no objects in the test split
  base: coco splits
  files:
    valid/coco.json: '@replace "annotations": [ => "annotations": [], "old": ['
  run: mv valid test
  status: 0
  kept: 4
  spares: coco-no-objects
- name: an empty file beside the full one
  base: coco splits
  files:
    valid/keypoints.json: '{"images": [{"id": 1, "file_name": "p0.png"}], "annotations": [], "categories": []}'
  status: 0
  kept: 5
  spares: [coco-no-objects, coco-missing-size]
- name: area 0
  base: coco splits
  files:
    valid/coco.json: '@replace "area": 100 => "area": 0'
  status: 0
  kept: 4
  fires: coco-dropped-object
  says: 'valid/coco.json:6 '
- name: every object is ignored
  base: coco splits
  files:
    valid/coco.json: '@replace "iscrowd": 0 => "iscrowd": 0, "ignore": 1'
  status: 0
  kept: 4
  fires: coco-dropped-object
  says: [Every object in the file is dropped, ignore is 1]
- name: half a pixel wide
  base: coco splits
  files:
    valid/coco.json: '@replace 10, 10] => 0.5, 10]'
  status: 0
  kept: 4
  fires: coco-dropped-object
  says: 0.5 by 10
- name: one pixel wide, and not ignored
  base: coco splits
  files:
    valid/coco.json: '@replace 10, 10] => 1, 10], "ignore": 0'
  status: 0
  kept: 4
  spares: coco-dropped-object
- name: negative area
  base: coco splits
  files:
    valid/coco.json: '@replace "area": 100 => "area": -100'
  status: 1
  kept: 4
  fires: coco-unscored-object
  clean:
    valid/coco.json: '~"area": 100,'
- name: images without a size
  base: coco splits
  files:
    valid/coco.json: '@replace , "width": 64, "height": 48 => '
  status: 0
  kept: 4
  fires: coco-missing-size
  says: 2 images
- name: an image without a height
  base: coco splits
  files:
    valid/coco.json: '@replace "p1.png", "width": 64, "height": 48 => "p1.png", "width": 64'
  status: 0
  kept: 4
  fires: coco-missing-size
  says: 'valid/coco.json:3 '
- name: 'width in quotes, for boxes'
  base: coco splits
  files:
    valid/coco.json: '@replace "width": 64 => "width": "64"'
  status: 0
  kept: 4
  fires: coco-missing-size
- name: categories in another order
  base: coco splits
  files:
    valid/coco.json: '@replace {"id": 1, "name": "cat"}, {"id": 3, "name": "dog"} => {"id": 3, "name": "dog"}, {"id": 1, "name": "cat"}'
  status: 0
  kept: 4
  fires: coco-category-lists
  says: different order
- name: a category of one split
  base: coco splits
  files:
    train/coco.json: '@replace "categories": [ => "categories": [{"id": 0, "name": "emu"}, '
  status: 0
  kept: 4
  fires: [coco-category-lists, empty-class]
  says: lack 'emu'
- name: one name with two ids
  base: coco splits
  run: sed -i 's/\(id.. \)3/\14/' valid/coco.json
  status: 1
  incurable: true
  kept: 4
  fires: coco-category-clash
  says: '''dog'' has the id 4'
- name: files for two tasks
  base: coco splits
  files:
    "{train,valid}/stuff.json": '{"images": [{"id": 1, "file_name": "p0.png", "width": 64, "height": 48}], "categories": [{"id": 92, "name": "sky"}], "annotations": [{"id": 1, "image_id": 1, "category_id": 92, "bbox": [0, 0, 64, 9], "area": 576, "iscrowd": 0}]}'
  flags: '--classes cat,dog'
  status: 0
  kept: 6
  spares: [coco-category-lists, coco-other-classes]
- name: two categories of one name
  base: coco
  files:
    coco.json: '@replace "dog" => "cat"'
  status: 0
  kept: 3
  fires: coco-category-name
- name: a category without a name
  base: coco
  files:
    coco.json: '@replace , "name": "dog" => '
  status: 0
  kept: 3
  fires: coco-category-name
- name: other classes than asked for
  base: coco
  flags: '--classes cat,owl'
  status: 1
  incurable: true
  kept: 3
  fires: coco-other-classes
  advice: {coco-other-classes: '--classes cat,dog'}
  says: [dog, owl]
- name: classes asked for in another order
  base: coco
  flags: '--classes dog,cat'
  status: 1
  incurable: true
  kept: 3
  fires: coco-other-classes
  says: order
- name: one more class asked for
  base: coco
  flags: '--classes cat,dog,owl'
  status: 0
  kept: 3
  fires: coco-category-lists
  advice: {coco-category-lists: '--classes cat,dog'}
- name: classes asked for by id
  base: coco
  flags: '--classes __background__,cat,N/A,dog'
  status: 0
  kept: 3
  spares: [coco-other-classes, coco-category-lists]
- name: Roboflow's group is no class
  base: coco
  files:
    coco.json: '@replace {"id": 1, "name": "cat"} => {"id": 0, "name": "pets"}, {"id": 1, "name": "cat", "supercategory": "pets"}'
  flags: '--classes cat,dog'
  status: 0
  kept: 3
  spares: coco-other-classes
- name: sound keypoints
  base: coco keypoints
  status: 0
  kept: 3
  spares: [coco-missing-field, coco-unscored-object]
- name: no num_keypoints
  base: coco keypoints
  files:
    coco.json: '@replace , "num_keypoints": 2 => '
  status: 1
  kept: 3
  fires: coco-missing-field
  clean:
    coco.json: '~{"num_keypoints": 2, "id": 1,'
- name: 'no num_keypoints, for boxes only'
  base: coco keypoints
  files:
    coco.json: '@replace , "num_keypoints": 2 => '
  flags: '--task detection'
  status: 0
  kept: 3
- name: an object without keypoints
  base: coco keypoints
  files:
    coco.json: '@replace , "keypoints": [0, 0, 0, 0, 0, 0], "num_keypoints": 0 => '
  status: 1
  kept: 3
  fires: coco-missing-field
  clean:
    coco.json: '~{"keypoints": [0, 0, 0, 0, 0, 0], "num_keypoints": 0, "id": 3,'
- name: num_keypoints is 0
  base: coco keypoints
  files:
    coco.json: '@replace "num_keypoints": 1 => "num_keypoints": 0'
  status: 1
  kept: 3
  fires: coco-unscored-object
  clean:
    coco.json: '@base'
- name: a class count for captions
  base: pictures
  files:
    coco.json: '{"images": [{"id": 1, "file_name": "p0.png"}], "annotations": [{"id": 1, "image_id": 1, "caption": "a cat"}]}'
  flags: '--num-classes 2'
  status: 2
  prints: [no labels, "'caption'"]
- name: another label column
  base: coco
  flags: '--label-column note'
  status: 2
  prints: category_id
- name: a file far down
  base: coco splits
  files:
    valid/coco.json: '@replace "category_id": 3 => "category_id": 9'
  run: 'mkdir -p a/b/c; mv valid a/b/c'
  status: 1
  kept: 3
  fires: [unknown-class]
  quarantined: a/b/c/valid/p1.png
- name: an RLE on an image without a size
  base: coco
  files:
    coco.json: '@replace "p0.png", "width": 64, "height": 48 => "p0.png"'
  run: sed -i '/"id". 11/d' coco.json
  status: 1
  kept: 2
  fires: [coco-segmentation, coco-missing-size]
  quarantined: p0.png
- name: half of the objects have no mask
  base: coco
  run: |
    sed -i -E '/"id": 1[14],/s/"segmentation": [^"}]*\]\]/"shape": 0/' coco.json
  status: 1
  kept: 1
  fires: [coco-segmentation, quarantine-side-effect]
  quarantined: [p0.png, p1.png]
- name: a crowd with a negative area
  base: coco
  files:
    coco.json: '@replace "area": 400, "iscrowd": 1 => "area": -5, "iscrowd": 1'
  status: 0
  kept: 3
  spares: coco-unscored-object
- name: a width in quotes, on a picture with no masks to draw
  base: coco
  run: |
    sed -i '/"id": 14,/d; /"id": 13,/s/,$//; /p1.png/s/"width": 64/"width": "64"/' coco.json
  status: 0
  kept: 3
  fires: coco-missing-size
  spares: coco-segmentation
- name: the label column may be named
  base: coco
  flags: --label-column category_id
  status: 0
  kept: 3
