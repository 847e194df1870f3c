#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "image/decode/codecs.hpp"
#include "image/scan/fault.hpp"

namespace datavet::image {
namespace {

struct Session {
  jpeg_decompress_struct decoder{};
  jpeg_error_mgr errors{};
  std::jmp_buf escape{};
  bool bytes_left_over = false;
};

Session& session_of(j_common_ptr decoder) { return *static_cast<Session*>(decoder->client_data); }

[[noreturn]] void stop(j_common_ptr decoder) { std::longjmp(session_of(decoder).escape, 1); }

void heed(j_common_ptr decoder, int level) {
  if (level >= 0) return;
  switch (decoder->err->msg_code) {
    case JWRN_EXTRANEOUS_DATA: session_of(decoder).bytes_left_over = true; return;
    case JWRN_ADOBE_XFORM:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL: return;
    default: stop(decoder);
  }
}

/// Holds nothing with a destructor, since libjpeg leaves it by longjmp.
bool read_all(Session& session, Bytes file) {
  jpeg_decompress_struct* decoder = &session.decoder;
  if (setjmp(session.escape) != 0) return false;
  jpeg_create_decompress(decoder);
  jpeg_mem_src(decoder, file.data(), file.size());
  jpeg_read_header(decoder, TRUE);
  decoder->scale_denom = 8;
  jpeg_start_decompress(decoder);
  JSAMPARRAY row = decoder->mem->alloc_sarray(reinterpret_cast<j_common_ptr>(decoder), JPOOL_IMAGE,
                                              decoder->output_width * decoder->output_components, 1);
  while (decoder->output_scanline < decoder->output_height) jpeg_read_scanlines(decoder, row, 1);
  jpeg_finish_decompress(decoder);
  return true;
}

}  // namespace

void check_with_libjpeg(Bytes file, Facts& facts) {
  Session session;
  session.decoder.err = jpeg_std_error(&session.errors);
  session.decoder.client_data = &session;
  session.errors.error_exit = stop;
  session.errors.emit_message = heed;
  const bool sound = read_all(session, file);
  const int reason = session.errors.msg_code;
  jpeg_destroy_decompress(&session.decoder);

  if (sound) {
    if (session.bytes_left_over) suspect(facts, "bytes are left over before a marker");
    return;
  }
  switch (reason) {
    case JERR_OUT_OF_MEMORY: throw std::bad_alloc();
    case JWRN_JPEG_EOF:
    case JWRN_HIT_MARKER: throw Fault::truncated("the scan data ends before the picture does");
    default: throw Fault::corrupt("libjpeg finds the scan data invalid");
  }
}

}  // namespace datavet::image
