#include "model/settings/options.hpp"

#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "model/settings/class_file.hpp"
#include "model/settings/colour_file.hpp"
#include "model/settings/decision_file.hpp"
#include "source/any_path.hpp"

namespace datavet {
namespace {

using Given = const Assignment&;

const std::string& one(Given given) {
  if (given.values.size() != 1) fail("it takes one value");
  return given.values.front();
}

std::vector<std::string> several(Given given) {
  if (given.values.size() != 1) return given.values;
  std::vector<std::string> parts;
  for (const std::string_view part : split(given.values.front(), ',')) parts.emplace_back(trim(part));
  if (std::ranges::count(parts, "") > 0) fail("{} has an empty name", quote(given.values.front()));
  return parts;
}

std::string path(Given given) {
  const std::string& written = one(given);
  if (written.empty()) fail("the path is empty");
  return absolute_path(join_path(given.folder, written));
}

std::string path_to_write(Given given) {
  std::string chosen = path(given);
  if (is_s3_url(chosen)) fail("datavet never writes to S3; give a path on this machine");
  return chosen;
}

bool truth(Given given) {
  const std::string word = to_lower(one(given));
  if (!is_one_of(word, {"true", "false", "yes", "no", "on", "off"})) fail("{} is neither true nor false", quote(word));
  return is_one_of(word, {"true", "yes", "on"});
}

std::int64_t integer(Given given, std::int64_t lowest, std::int64_t highest) {
  const auto number = parse_integer(one(given));
  if (!number || *number < lowest || *number > highest) {
    fail("{} is not a whole number from {} to {}", quote(one(given)), lowest, grouped(highest));
  }
  return *number;
}

double positive(std::string_view text) {
  const auto number = parse_real(text);
  if (!number || !std::isfinite(*number) || *number <= 0) fail("{} is not a number above 0", quote(text));
  return *number;
}

/// "400000000" or "4e8".
double pixel_count(Given given) {
  constexpr double most = 1e12;
  const double count = positive(one(given));
  if (count != std::floor(count) || count > most) fail("{} is not a whole number from 1 to 1e12", quote(one(given)));
  return count;
}

/// "1.5" or "3:2".
double ratio(Given given) {
  const auto parts = split(one(given), ':');
  return parts.size() == 2 ? positive(parts[0]) / positive(parts[1]) : positive(one(given));
}

/// "512M", "4GiB", "1.5g".
std::uint64_t bytes(Given given) {
  const std::string text = to_lower(one(given));
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string_view unit = trim(std::string_view(text).substr(digits));
  const std::size_t power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  if (power == std::string::npos || !is_one_of(unit.substr(1), {"", "b", "ib"})) {
    fail("{} is not a size such as 512M or 4G", quote(one(given)));
  }
  const int exponent = 10 * static_cast<int>(power + 1);
  return static_cast<std::uint64_t>(std::min(std::ldexp(positive(text.substr(0, digits)), exponent), 0x1p60));
}

/// The position of the value among `choices`.
int choice(Given given, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, replace_all(to_lower(one(given)), "_", "-"));
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  fail("{} is not one of {}{}", quote(one(given)), join(choices, ", "), did_you_mean(one(given), choices));
}

void set_classes(Settings& settings, Given given) {
  const std::string& first = given.values.empty() ? one(given) : given.values.front();
  const bool looks_like_file = is_one_of(extension_of(first), {"txt", "names", "json", "yaml", "yml", "csv"});
  if (given.values.size() == 1 && !contains(first, ",") && (looks_like_file || is_file_anywhere(path(given)))) {
    settings.files.push_back(path(given));
    settings.classes = read_class_file(given.open(settings.files.back()), settings.encoding);
  } else {
    settings.classes = several(given);
  }
}

void set_colours(Settings& settings, Given given) {
  settings.files.push_back(path(given));
  settings.colours = read_colour_file(given.open(settings.files.back()), settings.encoding);
  settings.colours.origin = "--colors";
}

void set_decisions(Settings& settings, Given given) {
  settings.files.push_back(path(given));
  settings.decisions = read_decision_file(given.open(settings.files.back()));
}

/// Patterns such as gt/{}_mask.png, which stay inside the dataset's folder.
std::vector<std::string> partner_patterns(Given given) {
  std::vector<std::string> patterns = several(given);
  for (std::string& pattern : patterns) {
    pattern = normalise_path(with_slashes(pattern));
    if (!contains(name_of(pattern), "{}") || pattern.find("{}") != pattern.rfind("{}"))
      fail(
          "{} must have one {{}} in its file name, which stands for the image's name without its extension, as in "
          "gt/{{}}_mask.png",
          quote(pattern));
    if (!path_within("", pattern)) fail("{} must start in the dataset's folder, and stay inside it", quote(pattern));
  }
  return patterns;
}

void exclude(Settings& settings, Given given) {
  for (const std::string& glob : given.values) {
    settings.excluded.push_back(normalise_path(with_slashes(glob)));
    if (settings.excluded.back().empty() || !path_within("", settings.excluded.back()))
      fail("{} must name files or folders inside the dataset, starting from its folder", quote(glob));
  }
}

void allow_outside(Settings& settings, Given given) {
  for (const std::string& folder : given.values)
    settings.allowed_outside.push_back(path({.values = {folder}, .folder = given.folder}));
}

void set_embedding_model(Settings& settings, Given given) {
  const std::string& name = one(given);
  const bool is_path = name.starts_with('/') || name.starts_with('.') || is_folder(path(given));
  settings.semantic.model = is_path ? path(given) : name;
}

void set_ignore_index(Settings& settings, Given given) {
  settings.ignore_index_declared = true;
  settings.ignore_index = parse_integer(one(given));
  if (!settings.ignore_index && to_lower(one(given)) != "none") {
    fail("{} is neither a whole number nor 'none'", quote(one(given)));
  }
}

void set_task(Settings& settings, Given given) {
  settings.task = static_cast<Task>(choice(given, {"auto", "classification", "regression", "multi-label", "soft-labels",
                                                   "tokens", "captions", "detection", "segmentation", "pose", "obb"}));
}

void set_box_format(Settings& settings, Given given) {
  settings.box_format =
      static_cast<BoxFormat>(choice(given, {"auto", "xywh", "xyxy", "yolo", "xyxy-unit", "xywh-unit"}));
}

void set_encoding(Settings& settings, Given given) {
  if (!is_known_encoding(one(given))) fail("{} is not a known encoding; `iconv --list` names them", quote(one(given)));
  settings.encoding = one(given);
}

void set_rules(Settings& settings, Given given) {
  const bool is_path = contains(one(given), "/") || contains(one(given), ".");
  settings.rules = is_path ? path(given) : one(given);
  settings.open_rules = given.open;
  if (is_path) settings.files.push_back(settings.rules);
}

void set_baseline(Settings& settings, Given given) {
  settings.baseline = path_to_write(given);
  settings.open_baseline = given.open;
}

void set_severities(Settings& settings, Given given) {
  for (const std::string& pair : several(given)) {
    const auto sides = split(pair, '=');
    if (sides.size() != 2) fail("{} is not of the form RULE=error|warning|note|off", quote(pair));
    settings.severities.emplace_back(&find_rule(sides[0]), parse_severity(sides[1]));
  }
}

void set_repairs(Settings& settings, Given given) {
  const std::vector<std::string> names{
      "clip-boxes",      "drop-annotations",  "bake-rotation", "to-rgb8", "shift-labels", "mask-255-to-1",
      "drop-duplicates", "colors-to-indices", "relink",        "nan",     "inf"};
  constexpr std::array switches{&Repairs::clip_boxes,      &Repairs::drop_annotations,   &Repairs::bake_rotation,
                                &Repairs::to_rgb8,         &Repairs::shift_labels,       &Repairs::mask_255_to_1,
                                &Repairs::drop_duplicates, &Repairs::colours_to_indices, &Repairs::relink};
  for (const std::string& word : several(given)) {
    const auto sides = split(word, '=');
    const std::size_t which = choice({.values = {std::string(sides[0])}}, names);
    const double value = sides.size() == 2 ? parse_real(sides[1]).value_or(NAN) : NAN;
    if (which < switches.size() && sides.size() == 1) {
      settings.repairs.*switches[which] = true;
    } else if (which >= switches.size() && std::isfinite(value)) {
      if (names[which] == "nan") settings.repairs.nan_value = value;
      if (names[which] == "inf") settings.repairs.inf_value = value;
    } else {
      fail("{}: nan and inf take a number, as in nan=0, and the other repairs take none", quote(word));
    }
  }
}

void set_allowance(Settings& settings, Given given) {
  const std::string& text = one(given);
  const bool percent = text.ends_with('%');
  const auto amount = parse_real(percent ? text.substr(0, text.size() - 1) : text);
  if (!amount || !(*amount >= 0) || (percent ? *amount > 100 : !parse_integer(text))) {
    fail("{} is neither a count such as 20 nor a share such as 0.5%", quote(text));
  }
  settings.max_quarantined = {*amount, percent};
}

void set_format(Settings& settings, Given given) {
  const std::vector<std::string> formats{"text", "json", "markdown", "github", "sarif", "junit"};
  settings.format = formats[choice(given, formats)];
}

void set_device(Settings& settings, Given given) {
  const std::string word = to_lower(one(given));
  const auto number = word.starts_with("cuda:") ? parse_integer(word.substr(5)) : std::nullopt;
  if (!is_one_of(word, {"auto", "cpu", "cuda"}) && (!number || *number < 0 || *number > 127))
    fail("{} is not auto, cpu, cuda or cuda:N", quote(word));
  settings.smoke.device = number ? fmt::format("cuda:{}", *number) : word;
}

using option_groups::gate, option_groups::judging, option_groups::machine, option_groups::reading,
    option_groups::semantic, option_groups::smoke, option_groups::speed, option_groups::training;

// clang-format off
constexpr auto options = std::to_array<Option>({
  {"layout", "NAME", reading,
   "jsonl, csv, list, parquet, chat, webdataset, yolo, ndjson, coco, voc, labelme, cvat, createml, labelstudio, via, "
   "kitti, dota, masks, pairs, captions, folders or "
   "images (default: detected)", "jsonl",
   [](Settings& s, Given g) { s.layout = one(g); }},
  {"encoding", "NAME", reading, "The encoding of the text files that have no byte-order mark (default: UTF-8)", "cp1252", set_encoding},
  {"path-column", "A,B", reading, "The columns that hold image paths; write a.b for a nested column", "file_name",
   [](Settings& s, Given g) { s.path_columns = several(g); }},
  {"label-column", "A,B|none", reading, "The columns that hold labels", "label",
   [](Settings& s, Given g) { s.label_columns = several(g); }},
  {"text-column", "A,B|none", reading, "The columns that hold captions or prompts", "prompt",
   [](Settings& s, Given g) { s.text_columns = several(g); }},
  {"split-column", "NAME", reading, "The column that gives each row's split or fold", "fold",
   [](Settings& s, Given g) { s.split_column = one(g); }},
  {"group-by", "NAME", reading, "A column, such as a patient, whose values must each stay in one split", "patient",
   [](Settings& s, Given g) { s.group_by = one(g); }},
  {"box-format", "FORMAT", reading, "How a manifest gives boxes: xywh, xyxy, yolo, xyxy-unit or xywh-unit", "xywh",
   set_box_format},
  {"images", "DIR", reading, "The folder that holds the images, if it is not found", "../images",
   [](Settings& s, Given g) { s.images = path(g); }},
  {"masks", "PATTERN", reading,
   "Where each image's mask is, from the dataset's folder; {} is the image's name without its extension", "gt/{}_mask.png",
   [](Settings& s, Given g) { s.masks = partner_patterns(g); }},
  {"targets", "PATTERN", reading, "The same for the image that each one is paired with", "hr/{}.png",
   [](Settings& s, Given g) { s.targets = partner_patterns(g); }},
  {"exclude", "GLOB", reading, "Files or folders that are not part of the dataset; give the flag once for each",
   "[previews, old]", exclude},
  {"colors", "FILE", reading, "A file that gives each class its colour in the masks", "class_dict.csv", set_colours},
  {"allow-outside", "DIR", reading,
   "A folder outside the dataset that its links or paths lead to, and whose files may be shown and copied", "/data/store",
   allow_outside},

  {"num-classes", "N", training, "The number of classes that the model has", "10",
   [](Settings& s, Given g) { s.num_classes = integer(g, 1, 100'000'000); }},
  {"classes", "A,B|FILE", training, "The class names in index order, or a file of them", "[cat, dog]", set_classes},
  {"ignore-index", "V|none", training, "The label that the loss skips", "255", set_ignore_index},
  {"task", "KIND", training,
   "classification, regression, multi-label, soft-labels, tokens, captions, detection, segmentation, pose or obb",
   "classification", set_task},
  {"precision", "TYPE", training, "The type that numbers are cast to: fp32, fp16 or bf16", "fp16",
   [](Settings& s, Given g) { s.precision = Precision(choice(g, {"fp32", "fp16", "bf16"})); }},
  {"max-tokens", "N", training, "The trainer's sequence length, which the images of a conversation must fit in", "2048",
   [](Settings& s, Given g) { s.max_tokens = integer(g, 1, 1'000'000'000); }},

  {"rules", "PROFILE|FILE", judging, "The profile that gives each rule its severity", "strict", set_rules},
  {"set", "RULE=LEVEL", judging, "Make one rule an error, a warning, a note or off", "{constant-image: error}",
   set_severities},
  {"repair", "NAME", judging,
   "For fix: clip-boxes, drop-annotations, drop-duplicates, bake-rotation, to-rgb8, nan=V, inf=V, shift-labels, "
   "mask-255-to-1, colors-to-indices or relink",
   "[clip-boxes, nan=0]", set_repairs},
  {"min-side", "PIXELS", judging, "Refuse images that have a side shorter than this", "32",
   [](Settings& s, Given g) { s.limits.min_side = positive(one(g)); }},
  {"max-side", "PIXELS", judging, "Refuse images that have a side longer than this", "8192",
   [](Settings& s, Given g) { s.limits.max_side = positive(one(g)); }},
  {"max-pixels", "N", judging, "The pixel limit of your loader; larger images are not scanned (default: 178956970)",
   "2000000000", [](Settings& s, Given g) { s.limits.max_pixels = pixel_count(g); }},
  {"min-aspect", "W:H", judging, "Refuse images with a narrower aspect ratio", "0.25",
   [](Settings& s, Given g) { s.limits.min_aspect = ratio(g); }},
  {"max-aspect", "W:H", judging, "Refuse images with a wider aspect ratio", "4",
   [](Settings& s, Given g) { s.limits.max_aspect = ratio(g); }},

  {"semantic", "", semantic, "Use a pretrained model to find wrong labels, outliers and cropped copies", "true",
   [](Settings& s, Given g) { s.semantic.wanted = truth(g); }},
  {"embedding-model", "NAME|DIR", semantic,
   "A DINOv2 model in the Hugging Face cache or in a folder (default: facebook/dinov2-small)", "facebook/dinov2-base",
   set_embedding_model},
  {"decisions", "FILE", semantic, "What you decided in report.html: fix applies it, and check leaves out what you kept",
   "../decisions.json", set_decisions},

  {"smoke", "", smoke, "For check: send the kept samples through libtorch too", "true",
   [](Settings& s, Given g) { s.smoke.wanted = truth(g); }},
  {"device", "DEVICE", smoke, "Where the smoke test and --semantic run: auto, cpu, cuda or cuda:N", "cuda", set_device},
  {"size", "PIXELS", smoke, "The width and height that images are resized to (default: 224)", "512",
   [](Settings& s, Given g) { s.smoke.size = integer(g, 8, 2048); }},
  {"batch-size", "N", smoke, "The number of samples in a batch (default: 32)", "64",
   [](Settings& s, Given g) { s.smoke.batch_size = integer(g, 1, 65536); }},
  {"normalize", "HOW", smoke, "fixed (ImageNet's mean and deviation) or per-image", "per-image",
   [](Settings& s, Given g) { s.smoke.per_image = choice(g, {"fixed", "per-image"}) == 1; }},
  {"limit", "N", smoke, "Take only this many samples, chosen at random", "1000",
   [](Settings& s, Given g) { s.smoke.limit = integer(g, 1, INT64_MAX); }},
  {"seed", "N", smoke, "The random seed for --limit, and for the draws of trace (default: 0)", "1",
   [](Settings& s, Given g) { s.smoke.seed = integer(g, 0, INT64_MAX); }},
  {"device-memory", "SIZE", smoke, "Act as if the device had only this much memory for a step", "8G",
   [](Settings& s, Given g) { s.smoke.device_memory = bytes(g); }},

  {"doctor", "", machine, "For check: examine the machine too", "true",
   [](Settings& s, Given g) { s.doctor.wanted = truth(g); }},
  {"require-gpu", "", machine, "Fail if there is no GPU to train on", "true",
   [](Settings& s, Given g) { s.doctor.require_gpu = truth(g); }},
  {"min-free-memory", "SIZE", machine, "Fail if a visible GPU has less memory free", "20G",
   [](Settings& s, Given g) { s.doctor.min_free_memory = bytes(g); }},
  {"loader-workers", "N", machine, "The number of loader workers that training will start", "8",
   [](Settings& s, Given g) { s.doctor.loader_workers = integer(g, 1, 4096); }},

  {"out", "DIR", gate, "Where the results go (default: datavet-out)", "../datavet-out",
   [](Settings& s, Given g) { s.out = path_to_write(g); }},
  {"format", "FORMAT", gate, "What is printed: text, json, markdown, github, sarif or junit", "json", set_format},
  {"verbose", "", gate, "Print up to 20 findings of every rule, with its effect and its cure", "true",
   [](Settings& s, Given g) { s.verbosity = truth(g) ? Verbosity::verbose : Verbosity::normal; }},
  {"quiet", "", gate, "Print only the verdict and the names of the errors", "true",
   [](Settings& s, Given g) { s.verbosity = truth(g) ? Verbosity::quiet : Verbosity::normal; }},
  {"fail-on", "LEVEL", gate, "The lowest severity that fails the gate: error or warning", "warning",
   [](Settings& s, Given g) { s.fail_on = choice(g, {"error", "warning"}) == 0 ? Severity::error : Severity::warning; }},
  {"max-quarantined", "N|P%", gate, "Pass despite repaired errors and up to this many quarantined samples", "0.5%",
   set_allowance},
  {"baseline", "FILE", gate, "Ignore the known findings that are listed in this file", "../datavet.baseline",
   set_baseline},
  {"changed-since", "REF", gate, "Report only on the samples that have changed since this git commit", "origin/main",
   [](Settings& s, Given g) { s.changed_since = one(g); }},
  {"frozen", "SPLIT,...", gate, "With --changed-since: any change to these splits is an error", "[val, test]",
   [](Settings& s, Given g) { s.frozen = several(g); }},
  {"exit-zero", "", gate, "Exit 0 even if the dataset does not pass", "true",
   [](Settings& s, Given g) { s.exit_zero = truth(g); }},

  {"jobs", "N", speed, "The number of cores to use (default: all that are allowed)", "8",
   [](Settings& s, Given g) { s.jobs = integer(g, 1, 1024); }},
  {"fast", "", speed, "Do not decode an image if scanning its bytes shows that it is valid", "true",
   [](Settings& s, Given g) { s.fast = truth(g); }},
  {"no-cache", "", speed, "Neither read nor write the cache", "true",
   [](Settings& s, Given g) { s.no_cache = truth(g); }},
  {"cache-dir", "DIR", speed, "The cache's folder (default: datavet under XDG_CACHE_HOME)", "../datavet-cache",
   [](Settings& s, Given g) { s.cache_dir = path_to_write(g); }},
  {"cache-size", "SIZE", speed, "The maximum size of the cache (default: 4G)", "20G",
   [](Settings& s, Given g) { s.cache_size = bytes(g); }},
  {"timings", "", speed, "Show on stderr where the time went", "true",
   [](Settings& s, Given g) { s.timings = truth(g); }},
  {"timeout", "SECONDS", speed, "The time limit for one image, one traced sample or one query of the doctor (default: 60)", "120",
   [](Settings& s, Given g) { s.timeout_seconds = std::min(positive(one(g)), 1e6); }},
  {"max-memory", "SIZE", speed, "The memory for decoding, over all jobs (default: half of the usable memory)", "4G",
   [](Settings& s, Given g) { s.max_memory = bytes(g); }},
});
// clang-format on

/// Notes what a line of a settings file makes datavet check less of, or forgive.
void note_what_is_switched_off(Settings& settings, Given given) {
  const std::string name = given.option();
  std::vector<std::string>& notes = settings.notes.switched_off;
  if (name == "set") {
    for (const std::string& pair : several(given)) {
      if (parse_severity(split(pair, '=').back()) < Severity::error) notes.push_back(pair);
    }
    return;
  }
  const std::string value = join(given.values, ",");
  if (is_one_of(name, {"exit-zero", "fast"}) && truth(given)) notes.push_back(name);
  const bool forgives = is_one_of(name, {"max-quarantined", "baseline", "changed-since", "decisions", "max-pixels"});
  const bool reads_less =
      name == "exclude" || (name == "layout" && value == "images") || (name.ends_with("-column") && value == "none");
  if (forgives || reads_less || (name == "rules" && value != "strict")) notes.push_back(name + "=" + value);
}

void assign(Settings& settings, const Assignment& assignment) {
  const std::string name = assignment.option();
  const std::string place = assignment.is_flag() ? "--" + name : assignment.origin + ": " + assignment.name;
  const auto option = std::ranges::find(options, name, &Option::name);
  if (option == options.end()) {
    std::vector<std::string> names;
    names.reserve(options.size());
    for (const Option& known : options) names.emplace_back(known.name);
    fail("{}: there is no such setting{}", place, did_you_mean(name, names));
  }
  try {
    option->apply(settings, assignment);
    if (!assignment.is_flag()) note_what_is_switched_off(settings, assignment);
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
}

}  // namespace

std::string Assignment::option() const { return replace_all(name, "_", "-"); }

std::span<const Option> all_options() { return options; }

Settings make_settings(const std::vector<Assignment>& assignments) {
  Settings settings;
  // --classes and --colors read their files at once, so the encoding must be known wherever it was given.
  for (const Assignment& assignment : assignments) {
    if (assignment.name == "encoding") assign(settings, assignment);
  }
  for (const Assignment& assignment : assignments) {
    if (assignment.name != "encoding") assign(settings, assignment);
  }
  if (settings.num_classes && !settings.classes.empty() && *settings.num_classes != std::ssize(settings.classes)) {
    fail("num-classes is {}, but classes has {}", *settings.num_classes, counted(settings.classes.size(), "name"));
  }
  return settings;
}

void apply_limit(Limits& limits, const Assignment& assignment) {
  const std::vector<std::string> names{"min-side", "max-side", "min-aspect", "max-aspect", "max-pixels"};
  if (std::ranges::count(names, assignment.option()) == 0) {
    fail("{}: there is no limit {}{}", assignment.origin, quote(assignment.name), did_you_mean(assignment.name, names));
  }
  Settings settings{.limits = limits};
  assign(settings, assignment);
  limits = settings.limits;
}

}  // namespace datavet
