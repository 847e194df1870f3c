# CVAT for images.
- name: healthy
  base: cvat
  status: 0
  kept: 3
  prints: layout cvat
- name: the file as the path
  base: cvat
  path: annotations.xml
  status: 0
  kept: 3
- name: every shape
  base: cvat
  files:
    'annotations.xml': '@replace <tag label="cat"/> => <polyline label="cat" points="1,1;9,9"/><points label="cat" points="3,3"/><ellipse label="cat" cx="2" cy="2" rx="9" ry="5"/><mask label="cat" rle="1, 2, 3" left="4" top="4" width="3" height="2"/><skeleton label="cat"><points label="1" outside="0" points="5,5"/><points label="2" outside="1" points="500,5"/></skeleton><cuboid label="cat" xtl1="1" ytl1="1" xbl1="1" ybl1="9" xtr1="9" ytr1="1" xbr1="9" ybr1="9" xtl2="3" ytl2="2" xbl2="3" ybl2="8" xtr2="12" ytr2="2" xbr2="12" ybr2="8"/>'
  status: 0
  kept: 3
  spares: ["malformed-annotation", "odd-polygon"]
- name: a turned box whose corners are outside
  base: cvat
  files:
    'annotations.xml': '@replace <tag label="cat"/> => <box label="cat" xtl="-10" ytl="20" xbr="30" ybr="26" rotation="90"/>'
  status: 0
  kept: 3
  spares: box-outside-image
- name: a box outside
  base: cvat
  files:
    'annotations.xml': '@replace xbr="40" => xbr="90"'
  status: 1
  kept: 2
  fires: box-outside-image
  quarantined: images/p1.png
  advice: {"box-outside-image": "fix --repair clip-boxes"}
- name: a box without area
  base: cvat
  files:
    'annotations.xml': '@replace <tag label="cat"/> => <tag label="cat"/><box label="cat" xtl="3" ytl="3" xbr="3" ybr="9"/>'
  status: 1
  kept: 3
  fires: empty-box
  clean: {"annotations.xml": "@base"}
- name: a mask with too many runs
  base: cvat
  files:
    'annotations.xml': '@replace <tag label="cat"/> => <mask label="cat" rle="1, 2, 30" left="4" top="4" width="3" height="2"/>'
  status: 1
  kept: 2
  fires: malformed-annotation
  quarantined: images/p1.png
- name: a polygon of two points
  base: cvat
  files:
    'annotations.xml': '@replace <tag label="cat"/> => <polygon label="cat" points="1,1;9,9"/>'
  status: 1
  kept: 2
  fires: malformed-annotation
  quarantined: images/p1.png
- name: an undeclared label
  base: cvat
  files:
    'annotations.xml': '@replace <tag label="cat"/> => <tag label="cow"/>'
  status: 1
  kept: 2
  fires: unknown-class
  quarantined: images/p1.png
  clean: {"annotations.xml": "~</image>\n  <image id=\"2\""}
- name: another size
  base: cvat
  files:
    'annotations.xml': '@replace p1.png" width="64" => p1.png" width="640"'
  status: 1
  kept: 2
  fires: declared-size
  quarantined: images/p1.png
- name: a missing image
  base: cvat
  files:
    'images/p1.png': '@remove'
  status: 1
  kept: 2
  fires: missing-file
  quarantined: images/p1.png
- name: the subsets of a project
  base: cvat
  files:
    'images/{Train,Test}/p0.png': '@png'
    'annotations.xml': '<annotations><image name="p0.png" subset="Train"/><image name="p0.png" subset="Test"/></annotations>'
    'images/p{0,1,2}.png': '@remove'
  status: 0
  kept: 2
  spares: ["listed-twice", "unlisted-file"]
- name: truncated
  base: cvat
  files:
    'annotations.xml': '@replace </annotations> => '
  status: 1
  kept: 0
  fires: ["malformed-label-file", "unread-files"]
  incurable: true
- name: tracks
  base: cvat
  files:
    'annotations.xml': '@replace </annotations> => <track id="0" label="cat"></track></annotations>'
  status: 2
  prints: for video
