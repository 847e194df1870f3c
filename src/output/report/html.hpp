#pragma once

#include "output/report/gallery.hpp"
#include "output/report/review.hpp"
#include "output/report/statistics.hpp"

namespace datavet {

/// One page that needs no other file, of less than 10 MB. The results are in it as JSON, which page/report.js shows.
/// `way_to_files` leads from the page to the dataset's root, for links. It is empty if the images are not local files.
std::string html_report(const std::string& way_to_files, const Summary& summary, const Statistics& statistics,
                        const Gallery& gallery, const Review& review);

/// The page of `datavet diff`, which has only the one section.
std::string html_comparison(std::string_view title, const Section& changes);

// Parts of the JSON in a page.

/// Shortens the text without splitting a UTF-8 character, and escapes control characters as in the terminal.
std::string shown_in_page(std::string_view text, std::size_t most_bytes = 600);
std::string thumbnail_json(const Thumbnail& thumbnail);
std::string outline_json(const Outline& outline);

}  // namespace datavet
