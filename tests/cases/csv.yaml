- name: healthy rows keep their bytes
  base: table
  flags: '--num-classes 3'
  status: 0
  kept: 3
  spares: [csv-delimiter, csv-no-header, csv-header, csv-stray-row, csv-trailing-cells]
  clean:
    metadata.csv: '@base'
- name: cells may hold more semicolons than the row has commas
  base: table
  files:
    metadata.csv: |
      file_name,prompt,label
      p0.png,a;b;c;d,0
      p1.png,e;f;g;h,1
      p2.png,i;j;k;l,2
  status: 0
  kept: 3
  spares: csv-delimiter
- name: a header may have names that are not known, or that differ by one character
  base: pictures
  files:
    list.csv: "png,note,note2\np0.png,a,b\np1.png,c,d\np2.png,e,f\n"
  path: list.csv
  status: 0
  kept: 3
  spares: [csv-no-header, csv-header]
- name: a row may repeat most of the header, and may end in an empty cell that has a column
  base: pictures
  files:
    metadata.csv: "file_name,prompt,note\np0.png,prompt,note\np1.png,a dog,\np2.png,a bird,b\n"
  status: 0
  kept: 3
  spares: [csv-stray-row, csv-trailing-cells]
- name: a table that is not metadata.csv may start with a byte-order mark
  base: pictures
  run: 'printf ''\357\273\277file_name,label\np0.png,0\np1.png,1\np2.png,0\n'' >list.csv'
  status: 0
  kept: 3
  spares: byte-order-mark
- name: quoted line break
  base: table
  files:
    metadata.csv: "+gone.png,\"a, b\nc\",0\nlost.png,x,0"
  status: 1
  kept: 3
  fires: missing-file
  quarantined: [gone.png, lost.png]
  says: 'metadata.csv:7'
- name: semicolons
  base: table
  files:
    metadata.csv: '@replace , => ;'
  status: 1
  kept: 3
  fires: csv-delimiter
  clean:
    metadata.csv: '@base'
- name: semicolons and decimal commas
  base: pictures
  files:
    metadata.csv: |
      file_name;score
      p0.png;0,5
      p1.png;1,25
      p2.png;2
  status: 1
  kept: 3
  fires: csv-delimiter
  clean:
    metadata.csv: "~p1.png,1.25\n"
- name: semicolons and commas that may list classes
  base: pictures
  files:
    metadata.csv: |
      file_name;labels
      p0.png;1,2
      p1.png;2
      p2.png;3,7
  status: 1
  kept: 3
  fires: [csv-delimiter, csv-ambiguous-comma]
  says: "metadata.csv:2 '1,2' may be a decimal or a list"
  clean:
    metadata.csv: "file_name,labels\np0.png,\"1,2\"\np1.png,2\np2.png,\"3,7\"\n"
- name: one cell proves the decimals of its own column
  base: pictures
  files:
    metadata.csv: |
      file_name;label;weight;seats
      p0.png;0;3,7;3,7
      p1.png;1;2;1,2,3
      p2.png;2;1,05;4
  status: 1
  kept: 3
  fires: csv-delimiter
  spares: csv-ambiguous-comma
  clean:
    metadata.csv: "file_name,label,weight,seats\np0.png,0,3.7,\"3,7\"\np1.png,1,2,\"1,2,3\"\np2.png,2,1.05,4\n"
- name: the task proves decimal commas
  base: pictures
  files:
    metadata.csv: |
      file_name;label
      p0.png;0,5
      p1.png;3,7
      p2.png;2
  flags: --task regression
  status: 1
  kept: 3
  fires: csv-delimiter
  spares: csv-ambiguous-comma
  clean:
    metadata.csv: "~p1.png,3.7\n"
- name: tabs in a file of another name
  base: pictures
  files:
    list.tsv: "image\tcaption\np0.png\ta, b, c\np1.png\td, e, f\np2.png\tg, h, i\n"
  status: 0
  kept: 3
  clean:
    list.tsv: "~p2.png\tg, h, i\n"
- name: title row
  base: table
  files:
    metadata.csv: "@replace file_name, => Export of Monday,,\n\nfile_name,"
  status: 1
  kept: 3
  fires: csv-stray-row
  clean:
    metadata.csv: '@base'
- name: two files joined
  base: table
  files:
    metadata.csv: "@replace p2.png => file_name,prompt,label\np2.png"
  status: 1
  kept: 3
  fires: csv-stray-row
  clean:
    metadata.csv: '@base'
- name: row of commas
  base: table
  files:
    metadata.csv: '+,,'
  status: 1
  kept: 3
  fires: csv-stray-row
  clean:
    metadata.csv: '@base'
- name: no header
  base: pictures
  files:
    metadata.csv: |
      p0.png,0
      p1.png,1
      p2.png,0
  status: 1
  kept: 3
  fires: csv-no-header
  clean:
    metadata.csv: |
      ~file_name,label
      p0.png,0
- name: spaces in the header
  base: table
  files:
    metadata.csv: '@replace ,label => , label'
  status: 1
  kept: 3
  fires: csv-header
  clean:
    metadata.csv: '@base'
- name: trailing commas
  base: table
  files:
    metadata.csv: '@replace dog,1 => dog,1,,'
  status: 1
  kept: 3
  fires: csv-trailing-cells
  clean:
    metadata.csv: '@base'
- name: comma without quotes
  base: table
  files:
    metadata.csv: '@replace a dog => a dog, wet'
  status: 1
  kept: 2
  fires: malformed-row
  quarantined: p1.png
- name: quote never closed
  base: table
  files:
    metadata.csv: '@replace a dog => "a dog'
  status: 1
  kept: 2
  fires: malformed-row
  quarantined: p1.png
- name: empty label
  base: table
  files:
    metadata.csv: '@replace dog,1 => dog,'
  status: 1
  kept: 2
  fires: missing-label
  quarantined: p1.png
- name: lists in cells
  base: pictures
  files:
    metadata.csv: |
      file_name,labels
      p0.png,"[0, 2]"
      p1.png,[1]
      p2.png,"[0, 7]"
  flags: '--num-classes 3'
  status: 1
  kept: 2
  fires: [label-out-of-range, reinterpreted-column]
  quarantined: p2.png
- name: 'ids, and a folder of images'
  base: nothing
  files:
    'images/{10,11}.png': '@png'
    train.csv: |
      id,label
      10,0
      11,1
      12,0
  status: 1
  kept: 2
  fires: missing-file
  quarantined: images/12.png
- name: a manifest beside the images folder
  base: nothing
  files:
    'images/p{0,1}.png': '@png'
    lists/a.csv: |
      path,label
      images/p0.png,0
      images/p1.png,1
  path: lists/a.csv
  status: 0
  kept: 2
  clean:
    lists/a.csv: '~images/p1.png'
- name: ids that start again in each split
  base: nothing
  files:
    'train_images/{0,1,2}.png': '@png'
    'test_images/{0,1,2}.png': '@png'
    train.csv: "id_code,label\n0,0\n1,1\n2,0\n"
    test.csv: "id_code\n0\n1\n2\n"
  run: 'truncate -s 0 train_images/1.png'
  status: 1
  kept: 5
  fires: [empty-file, unlabelled-split]
  quarantined: train_images/1.png
  damaged: train_images/1.png
  prints: train_images/NAME.png
- name: classes separated by spaces
  base: pictures
  files:
    train.csv: "image,Target\np0.png,2 0\np1.png,1\np2.png,1 3 0\n"
  flags: --num-classes 3
  status: 1
  kept: 2
  fires: label-out-of-range
  quarantined: p2.png
- name: digits and letters as class names
  base: nothing
  files:
    'p{0,1,2,3,4}.png': '@png'
    metadata.csv: "file_name,label\np0.png,8\np1.png,9\np2.png,10\np3.png,J\np4.png,Q\n"
  status: 0
  kept: 5
  spares: label-type
- name: numbers and a word as declared class names
  base: pictures
  files:
    metadata.csv: "file_name,label\np0.png,30\np1.png,50\np2.png,stop\n"
    classes.txt: "30\n50\nstop\n"
  status: 0
  kept: 3
  spares: label-out-of-range
