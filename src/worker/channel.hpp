#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "util/file.hpp"

namespace datavet::worker {

/// Where a helper process finds its end of the channel.
inline constexpr int channel_descriptor = 3;
/// And an eventfd, with which it wakes datavet. Being woken for each message would cost a tenth of a fast run.
inline constexpr int bell_descriptor = 4;

/// In a helper: says that messages are waiting.
void ring_bell();

/// Messages over a local socket, each with its length in front.
class Channel {
 public:
  static constexpr std::size_t max_message_bytes = 64 << 20;

  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// False if the other end has gone. A descriptor, if given, travels with the message.
  bool send(std::string_view message, int descriptor = -1);

  /// Waits until more has arrived; false if the other end has gone.
  bool receive();
  /// Waits that long, or until the bell rings or the other end goes. Returns whether `receive` would return at once.
  [[nodiscard]] bool ready(int bell, int milliseconds) const;

  /// The next whole message that has arrived. Throws an Error if it is longer than the limit.
  std::optional<std::string> take();
  /// The next message, however long that takes. Throws an Error if the other end has gone.
  std::string wait();
  /// The last descriptor that has arrived.
  Descriptor take_descriptor() { return std::move(received_); }

 private:
  Descriptor socket_;
  Descriptor received_;
  std::string arrived_;
};

/// A helper's end of the channel. From here on, the process ends as soon as datavet does, even in the middle of a
/// call that hangs, and a crash leaves no core file.
Channel attach();

}  // namespace datavet::worker
