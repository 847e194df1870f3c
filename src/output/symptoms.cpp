#include "output/symptoms.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace datavet {
namespace {

constexpr std::string_view run_trace = "datavet trace -- python train.py";
constexpr std::string_view run_check = "datavet check DATA";
constexpr std::string_view run_check_with_classes = "datavet check DATA --num-classes N";
constexpr std::string_view run_doctor = "datavet doctor";

std::vector<Symptom> symptoms_of_files() {
  return {
      {"An image that ends too soon",
       {"image file is truncated", "truncated file read", "premature end of jpeg", "image is incomplete or truncated"},
       "The file is cut off, most often by a download or a copy that was interrupted. Setting LOAD_TRUNCATED_IMAGES "
       "hides the error, and trains on the part that is missing.",
       {"truncated-image"},
       {run_check}},
      {"A file that is no image",
       {"cannot identify image file", "unidentifiedimageerror", "unsupported image file", "unknown image file format"},
       "The file has the name of an image, but it is empty, a web page, a pointer of Git LFS or in another format.",
       {"not-an-image", "empty-file", "lfs-pointer", "unsupported-format"},
       {run_check}},
      {"A damaged image",
       {"broken data stream", "corrupt jpeg data", "broken png file", "libpng error", "unrecognized data stream",
        "decompressed data too large", "corrupt image/label"},
       "The decoder met bytes that do not belong in the file.",
       {"corrupt-image", "oversized-chunk"},
       {run_check}},
      {"An image with too many pixels",
       {"decompressionbomb", "decompression bomb"},
       "The image is so large that Pillow refuses it, or its header is damaged.",
       {"too-many-pixels", "huge-image"},
       {run_check}},
      {"An image that OpenCV did not read",
       {"!_src.empty()", "!ssize.empty()", "'nonetype' object has no attribute 'shape'", "can't open/read file",
        "image not found"},
       "cv2.imread returns None for a file that is missing or damaged, and the next line fails on that.",
       {"missing-file", "corrupt-image", "sample-raises"},
       {run_trace, run_check}},
      {"A missing file",
       {"filenotfounderror", "no such file or directory"},
       "If the file is a sample, a record names an image that is gone, or spells its path in another way.",
       {"missing-file", "path-spelling", "backslash-path", "broken-link"},
       {run_check, run_trace}},
      {"Text that cannot be parsed",
       {"jsondecodeerror", "json parse error", "parsererror", "unicodedecodeerror", "unexpected utf-8 bom"},
       "A file of labels has a broken row, or is not in the encoding that the loader expects.",
       {"malformed-row", "encoding", "byte-order-mark"},
       {run_check}},
      {"A table that Hugging Face cannot load",
       {"datasetgenerationerror", "datasetgenerationcasterror", "couldn't cast", "arrowinvalid", "nonmatchingsplits"},
       "A column changes its type, the files differ in their columns, or a file is damaged or does not fit the card.",
       {"column-type", "shard-schema", "table-damaged", "stale-card"},
       {run_check}},
      {"A damaged tar shard",
       {"tarfile.readerror", "unexpected end of data", "duplicate file name in tar"},
       "The shard is cut off or damaged, or two of its members have one name.",
       {"tar-damaged", "tar-bad-member"},
       {run_check}},
      {"Labels that Ultralytics does not find",
       {"no labels found", "labels are missing or empty", "non-normalized or out of bounds"},
       "The label files are not where Ultralytics looks, or their numbers are not shares of the image.",
       {"yolo-no-labels", "yolo-misplaced-label", "box-units"},
       {run_check}},
  };
}

std::vector<Symptom> symptoms_of_samples() {
  return {
      {"A label out of range",
       {"device-side assert triggered", "t >= 0 && t < n_classes", "cur_target >= 0", "indexerror: target ",
        "class values must be", "exceeds dataset class count"},
       "Most often a label, or a value in a mask, is negative or not below the number of the model's outputs. On a "
       "GPU, the traceback points at a later line that is not to blame.",
       {"label-out-of-range", "one-based-labels", "mask-not-indices", "masks-0-255"},
       {run_trace, run_check_with_classes}},
      {"A target that is no probability",
       {"all elements of target should be between 0 and 1", "target_val >= zero"},
       "A binary loss got a target outside 0 to 1, such as a mask that holds 255.",
       {"masks-0-255", "label-not-probability"},
       {run_check, run_trace}},
      {"A loss that is not a number",
       {"loss is nan", "loss: nan", "loss=nan", "loss = nan", "loss nan", "loss': nan", "nan loss", "loss is inf",
        "loss became nan", "loss became infinite", "returned nan values", "is non-finite", "nan or inf",
        "contains nan"},
       "A sample holds NaN, has a box without an area, or has nothing to learn from. If no sample is to blame, look at "
       "the learning rate and at half precision.",
       {"non-finite-sample", "non-finite-number", "empty-box", "all-ignored", "constant-image"},
       {run_trace, "datavet check DATA --precision fp16", "datavet smoke DATA"}},
      {"Samples that do not fit into one batch",
       {"stack expects each tensor to be equal size", "each element in list of batch should be of equal size",
        "trying to resize storage that is not resizable"},
       "One sample has another size, other channels or another number of objects than the rest of its batch.",
       {"sample-does-not-collate", "odd-channels", "other-size"},
       {run_trace}},
      {"An image with other channels",
       {"doesn't match the broadcast shape", "must match the size of tensor b (3)", "channels, but got"},
       "A grey image, or one with transparency, is among colour images, and the loader does not convert it to RGB.",
       {"sample-of-other-channels", "odd-channels"},
       {run_trace}},
      {"A sample that is None",
       {"found <class 'nonetype'>", "'nonetype' object is not subscriptable"},
       "The dataset returns None for a sample, often from an `except` that hides why it could not be read.",
       {"sample-is-none", "swallowed-exception"},
       {run_trace}},
      {"A box that the model refuses",
       {"bounding boxes should have positive height and width", "expected target boxes to be a tensor of shape",
        "x_max is less than or equal to x_min", "y_max is less than or equal to y_min",
        "to be in the range [0.0, 1.0]"},
       "A box has no area, lies outside its image or is in another format, or an image has no boxes at all.",
       {"empty-box", "box-format", "box-outside-image", "no-objects"},
       {run_check, run_trace}},
      {"Images that do not match their placeholders",
       {"image features and image tokens do not match", "number of images does not match the number of",
        "mismatch in `image` token count"},
       "A conversation has more or fewer placeholders than images, or is cut inside an image.",
       {"too-few-placeholders", "too-many-placeholders", "image-tokens"},
       {"datavet check DATA --max-tokens N"}},
      {"A process that crashed",
       {"segmentation fault", "sigsegv", "killed by signal: aborted", "exited unexpectedly"},
       "A decoder crashed on a damaged file, or the system ended a worker for lack of memory.",
       {"sample-crashes", "decoder-crash", "memory-quota"},
       {run_trace, run_doctor}},
      {"A loader that hangs",
       {"dataloader timed out", "collective operation timeout"},
       "A sample never returns, for instance because the code tries a bad file again and again.",
       {"sample-hangs", "ddp-leftovers"},
       {run_trace, run_doctor}},
  };
}

std::vector<Symptom> symptoms_of_machine() {
  return {
      {"Too little shared memory",
       {"bus error", "insufficient shared memory", "unable to write to file </torch_",
        "unable to allocate shared memory"},
       "The workers hand their batches over in /dev/shm, which is small in a container.",
       {"shm-small"},
       {run_doctor}},
      {"Too little memory",
       {"killed by signal: killed", "oom-kill", "oom_kill", "cannot allocate memory"},
       "The system ended the process, because the job has reached its limit or one image is enormous.",
       {"memory-quota", "huge-image"},
       {run_doctor, run_check}},
      {"Too many open files",
       {"too many open files", "received 0 items of ancdata"},
       "Each tensor that a worker hands over keeps a file open, and the limit is low.",
       {"open-files-limit"},
       {run_doctor}},
      {"A full GPU",
       {"cuda out of memory", "cuda error: out of memory", "cublas_status_alloc_failed"},
       "If the same batch size has worked before, another process holds the memory, or one sample is very large.",
       {"gpu-orphans", "gpu-in-use", "huge-image"},
       {run_doctor, run_check}},
      {"A GPU that PyTorch cannot use",
       {"not compiled with cuda enabled", "no cuda gpus are available", "found no nvidia driver",
        "no kernel image is available", "driver/library version mismatch", "driver on your system is too old"},
       "The build of PyTorch, the driver and the card do not fit together, or the card is hidden from this process.",
       {"framework-cpu-build", "framework-no-kernels", "driver-mismatch", "gpus-hidden"},
       {run_doctor}},
  };
}

std::string explain_symptom(const Symptom& symptom, const Terminal& terminal) {
  std::string text = terminal.bold(symptom.name) + "\n" + wrap("  Cause  ", symptom.meaning, terminal.width);
  text += wrap("  Rules  ", join({symptom.rules.begin(), symptom.rules.end()}, ", "), terminal.width);
  for (const std::string_view& command : symptom.commands)
    text += fmt::format("  {:7}{}\n", &command == symptom.commands.data() ? "Run" : "Then", command);
  return text;
}

}  // namespace

std::span<const Symptom> all_symptoms() {
  static const std::vector<Symptom> all = [] {
    std::vector<Symptom> joined;
    for (const auto& group : {symptoms_of_files(), symptoms_of_samples(), symptoms_of_machine()})
      joined.insert(joined.end(), group.begin(), group.end());
    return joined;
  }();
  return all;
}

std::vector<const Symptom*> symptoms_in(std::string_view text) {
  // A terminal or a chat window may have broken the lines anywhere between words, or made the spaces unbreakable.
  const std::string spaced = replace_all(text, "\u00a0", " ");
  std::string words;
  for (const std::string_view word : split_words(spaced, " \t\r\n")) words += to_lower(word) + ' ';
  std::vector<std::pair<std::size_t, const Symptom*>> found;
  for (const Symptom& symptom : all_symptoms()) {
    std::size_t last_end = 0;
    for (const std::string_view phrase : symptom.phrases) {
      const std::size_t at = words.rfind(phrase);
      if (at != std::string::npos) last_end = std::max(last_end, at + phrase.size());
    }
    if (last_end > 0) found.emplace_back(last_end, &symptom);
  }
  std::ranges::stable_sort(found, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<const Symptom*> symptoms;
  symptoms.reserve(found.size());
  for (const auto& [end, symptom] : found) symptoms.push_back(symptom);
  return symptoms;
}

std::string explain_symptoms(const std::vector<const Symptom*>& symptoms, const Terminal& terminal) {
  constexpr std::size_t most_shown = 3;
  if (symptoms.empty()) {
    return fmt::format(
        "datavet does not know this error. If a sample causes it, this command names the sample:\n  {}\n", run_trace);
  }
  std::string text;
  for (const Symptom* symptom : std::span(symptoms).first(std::min(symptoms.size(), most_shown)))
    text += explain_symptom(*symptom, terminal) + "\n";
  return text + "Put in your own command and dataset. `datavet explain RULE` gives a rule's cure.\n";
}

}  // namespace datavet
