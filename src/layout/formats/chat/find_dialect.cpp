#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/wire.hpp"
#include "layout/formats/chat/dialect.hpp"

namespace datavet::chat {
namespace {

using Kind = Value::Kind;
using Rows = std::vector<Value>;

template <class Test>
bool most_rows_have(const Rows& rows, std::string_view column, Test test) {
  return 2 * std::ranges::count_if(rows, [&](const Value& row) { return test(row[column]); }) >= std::ssize(rows);
}

bool is_given(const Value& value) { return !value.is_missing(); }

bool any_row_has(const Rows& rows, std::string_view column) {
  return std::ranges::any_of(rows, [&](const Value& row) { return is_given(row[column]); });
}

bool has_tag(const Value& value) {
  return contains(value.text, image_tag) || std::ranges::any_of(value.items, has_tag);
}

/// Sets the keys of the turns, if the column holds lists of them.
bool find_keys(const Rows& rows, const std::string& column, Dialect& dialect) {
  for (const auto& [role_key, text_key] : {std::pair("role", "content"), std::pair("from", "value")}) {
    const auto holds_turns = [role = role_key, text = text_key](const Value& cell) {
      return cell.is(Kind::list) && !cell.items.empty() && is_given(cell.items.front()[role]) &&
             cell.items.front().find(text) != nullptr;
    };
    if (!most_rows_have(rows, column, holds_turns)) continue;
    dialect.role_key = role_key;
    dialect.text_key = text_key;
    return true;
  }
  return false;
}

bool find_columns_of_text(const Rows& rows, Dialect& dialect) {
  for (const char* column : {"messages", "conversations", "conversation", "prompt"}) {
    if (dialect.turns.empty() && find_keys(rows, column, dialect)) dialect.turns = column;
  }
  if (most_rows_have(rows, "chosen", is_given) && most_rows_have(rows, "rejected", is_given)) {
    dialect.answers = {"chosen", "rejected"};
  } else if (dialect.turns == "prompt" && most_rows_have(rows, "completion", is_given)) {
    dialect.answers = {"completion"};
  }
  if (!dialect.turns.empty() || (!dialect.answers.empty() && find_keys(rows, "chosen", dialect))) return true;

  // Manifests for image editing have such columns too, so only a placeholder shows that these are conversations.
  for (const auto& [prompt, answer] : {std::pair("instruction", "output"), std::pair("query", "response")}) {
    const bool is_tagged = most_rows_have(rows, prompt, has_tag) || most_rows_have(rows, "input", has_tag);
    if (!is_tagged || !any_row_has(rows, prompt)) continue;
    dialect.prompt = {prompt, "input"};
    dialect.history = "history";
    if (dialect.answers.empty()) dialect.answers = {answer};
    return true;
  }
  return false;
}

/// How the turns of one role are written.
struct Habits {
  std::map<std::string, std::size_t> names;
  std::size_t turns = 0;
  std::size_t with_blocks = 0;
};

std::map<Role, Habits> habits_of(const Rows& rows, const Dialect& dialect) {
  std::vector<std::string> columns = dialect.answers;
  columns.push_back(dialect.turns);
  std::map<Role, Habits> habits;
  const auto note = [&](const Value& turn) {
    const std::string& name = turn[dialect.role_key].text;
    const auto* named = std::ranges::find(dialect.names, name);
    const bool is_named = !name.empty() && named != dialect.names.end();
    const auto role = is_named ? static_cast<Role>(named - dialect.names.begin()) : usual_role(name);
    if (!role) return;
    Habits& habit = habits[*role];
    ++habit.names[name];
    ++habit.turns;
    habit.with_blocks += turn[dialect.text_key].is(Kind::list) ? 1 : 0;
  };
  for (const Value& row : rows) {
    for (const std::string& column : columns) {
      note(row[column]);
      std::ranges::for_each(row[column].items, note);
    }
  }
  return habits;
}

void choose_names(const Rows& rows, Dialect& dialect) {
  if (dialect.role_key == "from") dialect.names = {"system", "human", "gpt", "", ""};
  auto habits = habits_of(rows, dialect);
  for (const Role role : {Role::user, Role::assistant}) {
    std::string& chosen = dialect.names.at(static_cast<std::size_t>(role));
    std::size_t most = habits[role].names[chosen];
    for (const auto& [name, count] : habits[role].names) {
      if (count <= most) continue;
      most = count;
      chosen = name;
    }
  }
}

void survey_images(const Rows& rows, Dialect& dialect) {
  std::size_t lists = 0;
  std::size_t singles = 0;
  bool has_several = false;
  for (const Value& row : rows) {
    for (const std::string& column : dialect.images) {
      const Value& cell = row[column];
      lists += cell.is(Kind::list) ? 1 : 0;
      singles += is_given(cell) && !cell.is(Kind::list) ? 1 : 0;
      has_several = has_several || (cell.is(Kind::list) && cell.items.size() > 1);
      dialect.has_images = dialect.has_images || (is_given(cell) && (!cell.is(Kind::list) || !cell.items.empty()));
    }
    for (const Value& turn : row[dialect.turns].items) {
      for (const Value& block : turn[dialect.text_key].items) {
        dialect.has_image_urls = dialect.has_image_urls || is_given(block["image_url"]);
        dialect.blocks_hold_images = dialect.blocks_hold_images || block["image"].is(Kind::string) ||
                                     is_given(block["image_url"]) || is_given(block["source"]);
        dialect.has_images = dialect.has_images || contains(block["type"].text, "image");
      }
    }
  }
  // A string can always become a list, and a list of several cannot become a string.
  if (lists + singles > 0) dialect.images_are_lists = has_several || lists >= singles;
}

}  // namespace

std::optional<Role> usual_role(std::string_view name) {
  if (is_one_of(name, {"user", "human"})) return Role::user;
  if (is_one_of(name, {"assistant", "gpt", "bot"})) return Role::assistant;
  if (is_one_of(name, {"system", "developer"})) return Role::system;
  if (is_one_of(name, {"function_call", "tool_call"})) return Role::call;
  if (is_one_of(name, {"tool", "observation", "tool_response", "function"})) return Role::tool;
  return std::nullopt;
}

bool may_be_chat(const Settings& settings) {
  const bool names_targets = !settings.label_columns.empty() || !settings.text_columns.empty() ||
                             settings.num_classes || !settings.classes.empty() || settings.task != Task::unknown;
  return settings.layout == "chat" || !names_targets;
}

std::optional<Dialect> find_dialect(const Rows& rows, const Settings& settings) {
  Dialect dialect;
  if (rows.empty() || !find_columns_of_text(rows, dialect)) return std::nullopt;
  choose_names(rows, dialect);

  dialect.images = settings.path_columns;
  if (dialect.images.empty()) {
    // The first rows may have text alone, so all the usual columns are read.
    dialect.images = {"images", "image", "image_path", "image_paths", "img", "file_name"};
    if (dialect.role_key == "from") std::swap(dialect.images[0], dialect.images[1]);
    std::ranges::stable_partition(dialect.images, [&](const std::string& column) { return any_row_has(rows, column); });
    // Beside a column of images, the others only say where the image came from.
    if (any_row_has(rows, dialect.images.front()))
      std::erase_if(dialect.images, [first = dialect.images.front()](const std::string& column) {
        return column != first && !is_one_of(column, {"images", "image"});
      });
  }
  dialect.other_media = {"videos", "video", "audios", "audio"};
  dialect.has_objects = std::ranges::any_of(rows, [](const Value& row) { return is_given(row["objects"]["ref"]); });
  survey_rows(rows, dialect);
  return dialect;
}

void survey_rows(const Rows& rows, Dialect& dialect) {
  auto habits = habits_of(rows, dialect);
  for (const auto& [role, habit] : habits)
    dialect.has_blocks.at(static_cast<std::size_t>(role)) = 2 * habit.with_blocks >= habit.turns;
  survey_images(rows, dialect);
  if (dialect.has_image_urls) dialect.has_blocks.at(static_cast<std::size_t>(Role::user)) = true;
  dialect.has_tags = std::ranges::any_of(rows, has_tag);
  dialect.has_answers = !dialect.answers.empty() || habits[Role::assistant].turns + habits[Role::call].turns > 0 ||
                        habits[Role::user].turns == 0;
}

std::string bytes_of(const Dialect& dialect) {
  // This fails to compile once the struct has another member.
  const auto& [turns, prompt, history, answers, images, other_media, role_key, text_key, names, has_only_named_roles,
               takes_aliases, is_strict, may_start_with_answer, joins_turns, trainer, system, has_blocks,
               has_image_urls, has_either_content, blocks_hold_images, has_objects, images_are_lists, has_images,
               has_tags, has_answers] = dialect;
  return wire::encode_all(turns, prompt, history, answers, images, other_media, role_key, text_key, names,
                          has_only_named_roles, takes_aliases, is_strict, may_start_with_answer, joins_turns, trainer,
                          system, has_blocks, has_image_urls, has_either_content, blocks_hold_images, has_objects,
                          images_are_lists.has_value(), images_are_lists.value_or(false), has_images, has_tags,
                          has_answers);
}

}  // namespace datavet::chat
