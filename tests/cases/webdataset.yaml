- name: sound
  base: members
  run: 'sh shard a.tar p*'
  status: 0
  kept: 3
  spares: [tar-damaged, tar-fields, tar-odd-member, tar-bad-member]
  clean:
    a.tar.keys: |
      p0
      p1
      p2
- name: compressed
  base: members
  run: 'sh shard a.tar.gz p*'
  path: a.tar.gz
  status: 0
  kept: 3
- name: long names
  base: members
  run: 'rm shard; d=$(printf %0200d 0); mkdir $d; mv p* $d; tar --sort=name --remove-files -cf a.tar $d'
  status: 0
  kept: 3
- name: damaged image
  base: members
  files:
    p2.png: '@image sound.png 30'
  run: 'sh shard a.tar p*'
  status: 1
  kept: 2
  fires: truncated-image
  quarantined: a.tar/p2.png
  damaged: a.tar/p2.png
- name: label 0.0
  base: members
  files:
    p2.cls: '0.0'
  run: 'sh shard a.tar p*'
  status: 1
  kept: 3
  fires: label-type
- name: text in a label
  base: members
  files:
    p2.cls: cat
  run: 'sh shard a.tar p*'
  status: 1
  kept: 2
  fires: tar-bad-member
  quarantined: a.tar/p2.png
- name: member missing
  base: members
  files:
    p2.cls: '@remove'
  run: 'sh shard a.tar p*'
  status: 1
  kept: 2
  fires: tar-fields
  quarantined: a.tar/p2.png
- name: extension in upper case
  base: members
  run: 'mv p2.png p2.PNG; sh shard a.tar p*'
  status: 0
  kept: 3
  fires: tar-odd-member
- name: archives joined
  base: members
  run: 'tar --remove-files -cf ../b.tar p2*; sh shard a.tar p*; cat ../b.tar >>a.tar'
  status: 1
  kept: 3
  fires: tar-damaged
  says: joined
- name: cut at a header
  base: members
  run: 'sh shard a.tar p*; truncate -s $(grep -abo p2.cls a.tar | cut -d: -f1) a.tar'
  status: 1
  kept: 2
  fires: tar-damaged
- name: cut inside an image
  base: members
  run: 'sh shard a.tar p*; truncate -s $(($(grep -abo p2.png a.tar | cut -d: -f1) + 600)) a.tar'
  status: 1
  kept: 2
  fires: tar-damaged
  quarantined: a.tar/p2.png
- name: damaged header
  base: members
  run: 'sh shard a.tar p*; sed -i s/p2.cls/p9.cls/ a.tar'
  status: 1
  kept: 2
  fires: tar-damaged
- name: compressed data cut
  base: members
  run: 'sh shard a.tar.gz p*; head -c 9 a.tar.gz >b.tar.gz'
  status: 1
  kept: 3
  fires: tar-damaged
- name: empty shard
  base: members
  run: 'sh shard a.tar p*; touch b.tar'
  status: 1
  kept: 3
  fires: tar-damaged
- name: test shard without labels
  base: members
  files:
    t{0,1,2,3}.png: '@png'
  run: 'tar --remove-files -cf test.tar t?.png; sh shard train.tar p*'
  status: 0
  kept: 7
  fires: unlabelled-split
- name: a dot in every name
  base: members
  run: 'for f in p*; do mv $f img.$f; done; sh shard a.tar img*'
  status: 1
  quarantined: [a.tar/img.p0.png, a.tar/img.p1.png, a.tar/img.p2.png]
  kept: 0
  fires: tar-fields
  says: first dot
