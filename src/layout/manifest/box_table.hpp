#pragma once

#include <memory>

#include "layout/manifest/discovery.hpp"

namespace datavet {

/// Opens tables with a row for each box, in which the rows of one image are one sample. If the manifests are of another
/// kind, it returns null and leaves them as they are.
std::unique_ptr<Layout> open_box_tables(Manifests& found, const Location& location);

}  // namespace datavet
