// What every page is built from.
// The user's text reaches the page only as text nodes, through `make`.
const results = JSON.parse(document.getElementById("results").textContent);

function make(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

const fill = (id, ...children) => document.getElementById(id).replaceChildren(...children.flat(2).filter(Boolean));
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const prose = (text) => text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
const code = (text) => text && make("code", {}, text);
// A long path breaks after a slash, if it can.
const pathCode = (path) => path && make("code.path", {}, path.split(/(?<=[/_])/).map((part) => [part, make("wbr")]));
const tag = (tone, text) => make(`span.tag.${tone}`, {}, text);

// Puts a few items on the page, and more on request, so that it opens at once however many there are.
function paged(container, items, render, first) {
  let count = 0;
  container.classList.add("paged");
  const show = (more) => {
    container.append(...items.slice(count, count + more).map(render));
    count += more;
    button.hidden = count >= items.length;
    button.textContent = `Show more (${grouped(items.length - count)} left)`;
  };
  const button = make("button", { type: "button", onclick: () => show(100) });
  show(first);
  return items.length > 0 && [container, button];
}

const hueOf = (name) => [...name].reduce((hue, letter) => (hue * 31 + letter.codePointAt(0) * 47) % 280, 0) + 40;

function outline([left, top, right, bottom, isBad, label], position, all) {
  // Many names would hide a small picture, so there each class is named once, and known by its colour.
  const isRepeat = all.length > 4 && all.findIndex((box) => box[5] === label) < position;
  // A box that is far outside is drawn at the edge of the frame, where it can be seen.
  const within = (fraction) => 100 * Math.min(Math.max(fraction, -0.05), 1.05);
  const [x0, x1] = [within(left), within(right)].sort((a, b) => a - b);
  const [y0, y1] = [within(top), within(bottom)].sort((a, b) => a - b);
  return make(isBad ? "div.box.bad" : "div.box", { style: `inset: ${y0}% ${100 - x1}% ${100 - y1}% ${x0}%; --hue: ${hueOf(label ?? "")}` },
    label && make(isRepeat ? "span.repeat" : "span", {}, label));
}

function pictureOf(item, thumbnails) {
  const onload = ({ target }) => {
    target.style.width = `min(var(--wide), ${target.naturalWidth / target.naturalHeight} * var(--high))`;
  };
  return make("div.picture", {},
    make("img", { src: thumbnails[item.picture], alt: item.path ?? "", onload }),
    thumbnails[item.mask] && make("img.mask", { src: thumbnails[item.mask], alt: "its mask" }),
    (item.boxes ?? []).map(outline));
}

function linkToFile(path) {
  if (!results.way_to_files) return pathCode(path);
  const whole = path.startsWith("/") ? path.replace(/^\/+/, "/") : `${results.way_to_files}/${path}`;
  return make("a", { href: whole.split("/").map(encodeURIComponent).join("/"), target: "_blank" }, pathCode(path));
}

function enlarge(item, thumbnails) {
  const dialog = make("dialog", { onclick: () => dialog.close(), onclose: () => dialog.remove() },
    pictureOf(item, thumbnails),
    item.path && make("p", {}, linkToFile(item.path)),
    item.caption && make("p.faint", {}, `“${item.caption}”`));
  document.body.append(dialog);
  dialog.showModal();
}

function frame(item, thumbnails = results.thumbnails) {
  if (!thumbnails[item.picture]) return make("div.frame", {}, "no preview");
  return make("button.frame", { type: "button", title: "Enlarge", onclick: () => enlarge(item, thumbnails) }, pictureOf(item, thumbnails));
}

function offerThemes() {
  const theme = document.documentElement.classList;
  theme.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  document.getElementById("theme").onclick = () => theme.toggle("dark");
}
