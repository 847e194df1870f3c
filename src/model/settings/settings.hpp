#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/dataset.hpp"
#include "model/decisions.hpp"
#include "source/any_path.hpp"

namespace datavet {

enum class Verbosity : std::uint8_t { quiet, normal, verbose };

enum class Task : std::uint8_t {
  unknown,
  classification,
  regression,
  multi_label,
  soft_labels,
  tokens,
  captions,
  detection,
  segmentation,
  pose,
  obb,
};

enum class Precision : std::uint8_t { fp32, fp16, bf16 };

/// How many samples may be quarantined before the check fails.
struct Allowance {
  double amount = 0;
  bool percent = false;
};

/// The repairs that clean/ does not hold, so that only `fix` asks for them.
struct Repairs {
  // These are always safe, and have no option.
  bool strip_metadata = false;
  bool renumber_id_zero = false;
  bool fill_empty_shards = false;
  bool make_paths_relative = false;
  /// Of copies with different labels, none is dropped for another's sake, since only a person knows which is right.
  bool keep_conflicting_copies = false;
  std::string copy_root;  ///< The absolute path of --to, for the paths that a loader needs to be absolute.

  // These change the meaning of a label or an image, so the user has to name them.
  bool clip_boxes = false;
  bool drop_annotations = false;
  bool bake_rotation = false;
  bool to_rgb8 = false;
  bool shift_labels = false;
  bool mask_255_to_1 = false;
  bool drop_duplicates = false;
  bool colours_to_indices = false;
  bool relink = false;
  std::optional<double> nan_value;
  std::optional<double> inf_value;
};

struct SmokeSettings {
  bool wanted = false;
  std::uint32_t size = 224;
  std::uint32_t batch_size = 32;
  bool per_image = false;
  std::string device = "auto";
  std::uint64_t device_memory = 0;
  std::string model;
  std::uint64_t limit = 0;
  std::uint64_t seed = 0;
  std::string record;
};

struct SemanticSettings {
  bool wanted = false;
  std::string model = "facebook/dinov2-small";  ///< A name on the Hugging Face Hub, or an absolute path.
};

struct DoctorSettings {
  bool wanted = false;
  bool require_gpu = false;
  std::uint64_t min_free_memory = 0;
  std::uint32_t loader_workers = 0;
};

/// What the output says of the settings files.
struct SettingsNotes {
  std::vector<std::string> files;         ///< As a person would type them.
  std::vector<std::string> switched_off;  ///< Their settings that check less or forgive more.
  std::vector<std::string> ignored;       ///< Those that only a flag or --config may give.
  /// Under --changed-since: the change has altered how it would be judged, so these are the settings from before it.
  bool are_from_before_change = false;
};

/// options.cpp says what each member means, and how a flag or datavet.yaml sets it.
struct Settings {
  std::string layout;
  std::string encoding;
  std::vector<std::string> path_columns;
  std::vector<std::string> label_columns;
  std::vector<std::string> text_columns;
  std::string split_column;
  std::string group_by;
  BoxFormat box_format = BoxFormat::unknown;
  std::string images;
  std::vector<std::string> masks;
  std::vector<std::string> targets;
  std::vector<std::string> excluded;
  ColourMap colours;
  std::vector<std::string> allowed_outside;

  std::optional<std::int64_t> num_classes;
  std::vector<std::string> classes;
  bool ignore_index_declared = false;
  std::optional<std::int64_t> ignore_index;
  Task task = Task::unknown;
  Precision precision = Precision::fp32;
  std::uint64_t max_tokens = 0;

  std::string rules;
  FileOpener open_rules = open_anywhere;
  std::vector<std::pair<const Rule*, Severity>> severities;
  Limits limits;

  Repairs repairs;
  Decisions decisions;
  SemanticSettings semantic;
  SmokeSettings smoke;
  DoctorSettings doctor;
  /// The Python that the user trains with. Only a flag sets it.
  std::string python;

  std::string out;
  std::string format = "text";
  Verbosity verbosity = Verbosity::normal;
  /// The flags of the command line that `fix` needs to read and judge the dataset alike, each after a space.
  std::string flags_for_fix;
  Severity fail_on = Severity::error;
  std::optional<Allowance> max_quarantined;
  bool exit_zero = false;
  std::string baseline;
  FileOpener open_baseline = open_anywhere;
  /// Set by a flag of `check`, and by no option: a datavet.yaml must not make the gate accept everything.
  bool update_baseline = false;
  std::string changed_since;
  std::vector<std::string> frozen;
  /// Under --changed-since: the settings that the files of that commit give. Null if they cannot be read.
  std::shared_ptr<const Settings> at_commit;
  /// The files that these settings were read from.
  std::vector<std::string> files;
  SettingsNotes notes;

  unsigned jobs = 0;  ///< 0 is every usable core.
  bool fast = false;
  bool timings = false;
  bool no_cache = false;
  std::string cache_dir;
  std::uint64_t cache_size = std::uint64_t{4} << 30;
  double timeout_seconds = 60;
  std::uint64_t max_memory = 0;  ///< 0 is half of the usable memory.
};

}  // namespace datavet
