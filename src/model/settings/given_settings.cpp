#include "model/settings/given_settings.hpp"

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "model/settings/config_file.hpp"
#include "source/bounds.hpp"

namespace datavet {
namespace {

/// A datavet.yaml that was only found, and the limits of what it may do.
struct FoundFile {
  std::string path;
  std::string dataset_folder;
  FileOpener open_file;

  [[nodiscard]] std::string folder() const { return std::string(parent_of(path)); }

  [[nodiscard]] std::string advice() const {
    return fmt::format("If you trust the file, pass --config {}; --config none reads no such file",
                       path_argument(display_path(path)));
  }

  /// Whether a path lies in the dataset, or in this file's folder without being hidden there, as .env is.
  [[nodiscard]] bool reaches(const std::string& named) const {
    if (is_s3_url(named) || is_s3_url(path)) return path_within(folder(), named) || path_within(dataset_folder, named);
    const auto source = source_for(path);
    Bounds bounds(*source);
    bounds.add(dataset_folder);
    if (bounds.hold(named)) return true;
    bounds.add(folder());
    const std::string real = source->real_path(named);
    const std::string_view inside = path_within(source->real_path(folder()), real).value_or("");
    return bounds.hold(named) && !inside.starts_with('.') && !contains(inside, "/.");
  }

  [[nodiscard]] std::unique_ptr<InputFile> open(const std::string& named) const {
    if (reaches(named)) return open_file(named);
    fail("{} leads outside the dataset, and a datavet.yaml that was only found cannot make datavet read there. {}",
         display_path(named), advice());
  }
};

std::string path_in(const Assignment& line) {
  return line.values.size() == 1 ? absolute_path(join_path(line.folder, line.values.front())) : line.folder;
}

/// The cache decides verdicts and holds other datasets' entries, so no found file chooses its place or size.
bool writes_elsewhere(const FoundFile& file, const Assignment& line) {
  if (line.option() == "out") return !file.reaches(path_in(line)) && path_in(line) != absolute_path("datavet-out");
  return is_one_of(line.option(), {"cache-dir", "cache-size"});
}

/// What the line asks for that only the user may, or an empty string.
std::string_view forbidden_request(const FoundFile& file, const Assignment& line, const SettingsRequest& request) {
  const std::string option = line.option();
  if (option == "allow-outside") return "allow a folder outside the dataset";
  if (request.changes_dataset && is_one_of(option, {"repair", "decisions"}))
    return "ask for changes to labels or images";
  if (option == "baseline" && request.writes_baseline && !file.reaches(path_in(line)))
    return "make datavet write outside the dataset";
  const bool names_file =
      is_one_of(option, {"classes", "colors", "rules", "decisions", "baseline", "images", "embedding-model"});
  if (names_file && is_s3_url(path_in(line)) && !file.reaches(path_in(line))) return "make datavet fetch from S3";
  return {};
}

/// Whether a later assignment makes this one idle. --classes and --num-classes replace each other.
bool is_replaced(const Assignment& line, const std::vector<Assignment>& later) {
  if (is_one_of(line.option(), {"set", "repair", "allow-outside", "exclude"})) return false;
  return std::ranges::any_of(later, [&](const Assignment& other) {
    return other.option() == line.option() || (other.name.ends_with("classes") && line.name.ends_with("classes"));
  });
}

void add_found_file(const FoundFile& file, const SettingsRequest& request, GivenSettings& given) {
  std::vector<Assignment> lines;
  for (Assignment& line : read_config_file(file.path, std::bind_front(&FoundFile::open, file))) {
    if (is_replaced(line, given.assignments)) continue;
    if (const std::string_view wish = forbidden_request(file, line, request); !wish.empty())
      fail("{}: {}: a datavet.yaml that was only found cannot {}. {}", line.origin, line.name, wish, file.advice());
    // A baseline is kept outside the dataset, and none of its text is ever shown.
    if (line.option() == "baseline") line.open = open_anywhere;
    if (writes_elsewhere(file, line)) {
      given.ignored.push_back(fmt::format("{} ({})", line.name, line.origin));
    } else {
      lines.push_back(std::move(line));
    }
  }
  add_below(std::move(lines), given.assignments);
  given.files.insert(given.files.begin(), file.path);
}

/// A user who names the folder of the images has also named a place that may be shown.
void allow_image_folder(std::vector<Assignment>& assignments) {
  const auto images = std::ranges::find(assignments, "images", &Assignment::name);
  if (images == assignments.end()) return;
  Assignment allowed = *images;
  allowed.name = "allow-outside";
  assignments.push_back(std::move(allowed));
}

}  // namespace

void add_below(std::vector<Assignment> lines, std::vector<Assignment>& assignments) {
  std::erase_if(lines, [&](const Assignment& line) { return is_replaced(line, assignments); });
  assignments.insert(assignments.begin(), lines.begin(), lines.end());
}

GivenSettings gather_settings(const SettingsRequest& request) {
  GivenSettings given{.assignments = request.flags};
  if (request.config && *request.config != "none") {
    given.files = {absolute_path(*request.config)};
    given.places = given.files;
    add_below(read_config_file(*request.config, request.open), given.assignments);
  }
  allow_image_folder(given.assignments);
  if (request.config) return given;

  given.places = config_file_places(request.dataset_path);
  const std::string dataset_folder(parent_of(given.places.front()));
  // The file in the current folder is the nearest to the user, so it wins over the dataset's own.
  for (auto place = given.places.rbegin(); place != given.places.rend(); ++place) {
    const std::string misnamed = std::string(without_extension(*place)) + ".yml";
    if (request.exists(*place)) {
      add_found_file({*place, dataset_folder, request.open}, request, given);
    } else if (request.exists(misnamed)) {
      fail("{} would not be read: the settings file must be named {}. Rename it, or pass --config {}",
           display_path(misnamed), config_file_name, path_argument(display_path(misnamed)));
    }
  }
  return given;
}

GivenSettings stored_settings(std::vector<Assignment> assignments, const std::string& dataset_path) {
  GivenSettings given{.assignments = std::move(assignments), .places = config_file_places(dataset_path)};
  for (const Assignment& line : given.assignments) {
    if (line.is_flag()) continue;
    const std::string file = join_path(line.folder, name_of(line.origin.substr(0, line.origin.rfind(':'))));
    if (std::ranges::count(given.files, file) == 0) given.files.push_back(file);
  }
  const auto was_named = [&](const std::string& file) { return std::ranges::count(given.places, file) == 0; };
  if (std::ranges::any_of(given.files, was_named)) given.places = given.files;
  return given;
}

Settings make_settings(const GivenSettings& given) {
  Settings settings = make_settings(given.assignments);
  for (const std::string& file : given.files) {
    settings.files.push_back(file);
    settings.notes.files.push_back(display_path(file));
  }
  settings.notes.ignored = given.ignored;
  return settings;
}

}  // namespace datavet
