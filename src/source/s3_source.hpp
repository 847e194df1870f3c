#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "source/source.hpp"

namespace datavet {

/// The bucket of an s3:// URL, with the folder that the URL names or lies in already listed. A process reads one
/// bucket.
std::shared_ptr<const Source> s3_source(const std::string& url);

/// Throws an Error, which does not repeat the word, if it holds an s3:// URL with credentials or options in it.
void refuse_secrets_in_url(std::string_view word);

/// Ends the connection to S3, if there is one. The AWS SDK must be shut down before `main` returns.
void close_s3();

}  // namespace datavet
