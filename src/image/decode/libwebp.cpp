#include <webp/demux.h>

#include "image/decode/codecs.hpp"
#include "image/scan/fault.hpp"

namespace datavet::image {

Raster decode_webp(Bytes file) {
  WebPAnimDecoderOptions options{};
  if (WebPAnimDecoderOptionsInit(&options) == 0) throw Fault::unchecked("libwebp is not the version built against");
  options.color_mode = MODE_BGRA;
  const WebPData data{file.data(), file.size()};
  WebPAnimDecoder* decoder = WebPAnimDecoderNew(&data, &options);
  require(decoder != nullptr, "its chunks do not make a valid WebP file");
  const auto owner = own(decoder, WebPAnimDecoderDelete);

  WebPAnimInfo info{};
  std::uint8_t* canvas = nullptr;
  int timestamp = 0;
  require(WebPAnimDecoderGetInfo(decoder, &info) != 0 && WebPAnimDecoderGetNext(decoder, &canvas, &timestamp) != 0,
          "the compressed pixel data is invalid or incomplete");
  const std::size_t size = std::size_t{info.canvas_width} * info.canvas_height * 4;
  return {info.canvas_width, info.canvas_height, 4, std::vector<std::uint8_t>(canvas, canvas + size)};
}

}  // namespace datavet::image
