#include "base/path.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace datavet {
namespace {

std::string current_folder() {
  std::array<char, PATH_MAX> buffer{};
  if (getcwd(buffer.data(), buffer.size()) == nullptr) fail_errno("find", "the current folder");
  return buffer.data();
}

bool is_normal(std::string_view path) {
  return !path.starts_with('.') && !path.ends_with('/') && !contains(path, "/.") && !contains(path, "//");
}

}  // namespace

std::string join_path(std::string_view folder, std::string_view name) {
  if (is_absolute(name)) return std::string(name);
  std::string path;
  path.reserve(folder.size() + 1 + name.size());
  path += folder;
  if (!folder.empty() && !name.empty() && !folder.ends_with('/')) path += '/';
  path += name;
  return path;
}

std::string_view parent_of(std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  if (slash < s3_scheme.size() && is_s3_url(path)) return "/";
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view without_extension(std::string_view path) {
  // This runs for every file of a dataset many times, so it looks no further back than it must.
  std::size_t end = path.size();
  while (end > 0 && path[end - 1] != '.' && path[end - 1] != '/') --end;
  const bool has_extension = end > 1 && path[end - 1] == '.' && path[end - 2] != '/';
  return has_extension ? path.substr(0, end - 1) : path;
}

std::string extension_of(std::string_view path) {
  const std::size_t stem = without_extension(path).size();
  std::string extension(path.substr(std::min(stem + 1, path.size())));
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return extension;
}

std::string normalise_path(std::string_view path) {
  if (is_normal(path)) return std::string(path);
  if (is_s3_url(path)) {
    const std::size_t key = std::min(path.find('/', s3_scheme.size()), path.size());
    const std::string rest = normalise_path(path.substr(key));
    return std::string(path.substr(0, key)) + (rest == "/" ? "" : rest);
  }
  const bool absolute = path.starts_with('/');
  std::vector<std::string_view> parts;
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == ".") continue;
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".." || !absolute) {
      parts.push_back(part);
    }
  }
  std::string normal = absolute ? "/" : "";
  for (const std::string_view part : parts) normal = join_path(normal, part);
  return normal;
}

std::optional<std::string_view> path_within(std::string_view folder, std::string_view path) {
  if (folder.empty()) {
    const bool leaves = is_absolute(path) || path == ".." || path.starts_with("../");
    return leaves ? std::nullopt : std::optional(path);
  }
  if (!path.starts_with(folder)) return std::nullopt;
  path.remove_prefix(folder.size());
  if (path.empty() || folder == "/") return path;
  return path.starts_with('/') ? std::optional(path.substr(1)) : std::nullopt;
}

std::string relative_path(std::string_view folder, std::string_view path) {
  std::string up;
  while (!folder.empty() && folder != "/" && !path_within(folder, path)) {
    folder = parent_of(folder);
    up = join_path(up, "..");
  }
  return join_path(up, path_within(folder, path).value_or(path));
}

std::string_view common_folder(std::string_view first, std::string_view second) {
  while (!first.empty() && first != "/" && !path_within(first, second)) first = parent_of(first);
  return first;
}

std::string absolute_path(std::string_view path) {
  return normalise_path(is_absolute(path) ? std::string(path) : join_path(current_folder(), path));
}

std::string real_path(std::string_view path) {
  if (is_s3_url(path)) return normalise_path(path);
  std::array<char, PATH_MAX> buffer{};
  if (realpath(std::string(path).c_str(), buffer.data()) != nullptr) return buffer.data();
  std::string absolute = absolute_path(path);
  if (absolute == "/") return absolute;
  return join_path(real_path(parent_of(absolute)), name_of(absolute));
}

std::string display_path(std::string_view path) {
  const std::string here = current_folder();
  const auto inside = here == "/" ? std::nullopt : path_within(here, path);
  if (!inside) return std::string(path);
  return inside->empty() ? "." : std::string(*inside);
}

std::string with_slashes(std::string_view path) { return replace_all(path, "\\", "/"); }

}  // namespace datavet
