#pragma once

#include "layout/chat/turns.hpp"
#include "model/sample.hpp"

namespace datavet::chat {

/// Adds the boxes that the turns write as <box>, <|box_start|> or "bbox_2d".
void add_written_boxes(const Conversation& conversation, Sample& sample);

/// Adds the boxes of ms-swift's column `objects`, and reports a number of <bbox> or <ref-object> tags that differs.
void add_objects(const std::vector<const Turn*>& turns, Sample& sample);

/// How often the text of the turns holds the tag.
std::size_t count_tags(const std::vector<const Turn*>& turns, std::string_view tag);

}  // namespace datavet::chat
