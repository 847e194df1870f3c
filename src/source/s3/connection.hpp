#pragma once

#include <string>
#include <string_view>

#include "source/s3/client.hpp"

namespace datavet::s3 {

/// How the environment says that the bucket is reached. The SDK finds the credentials itself.
Connection connection_to(std::string_view bucket);

/// Takes the keys and the token out of a text that a server wrote.
std::string without_secrets(std::string text);

}  // namespace datavet::s3
