#include "rules/image_damage.hpp"

#include "model/pixel_limit.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

using image::Content;

const Rule empty_file{{
    .id = "empty-file",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds = "An image file of no bytes, or of nothing but zero bytes.",
    .effect = "{loader} crashes when it reaches the file.",
    .cure = "Download or copy the file again; the disk may have been full.",
    .damages = true,
}};

const Rule not_an_image{{
    .id = "not-an-image",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "A file that is something else: a web page, a macOS companion file, text, a PDF, a video.",
    .effect = "{loader} crashes when it reaches the file.",
    .cure = "Download the image again, or remove the sample.",
    .damages = true,
}};

const Rule lfs_pointer{{
    .id = "lfs-pointer",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "A Git LFS pointer in place of the image.",
    .effect = "{loader} crashes when it reaches the file.",
    .cure = "Run `git lfs install && git lfs pull` in the repository.",
    .damages = true,
}};

const Rule truncated_image{{
    .id = "truncated-image",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "An image whose data ends before the picture does.",
    .effect = "{loader} crashes on it, or silently fills the rest of the picture with grey.",
    .cure = "Download or copy the file again.",
    .damages = true,
}};

const Rule corrupt_image{{
    .id = "corrupt-image",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "An image whose data breaks the rules of its format.",
    .effect = "{loader} crashes on it, or silently decodes wrong pixels.",
    .cure = "Download or copy the file again.",
    .damages = true,
}};

const Rule suspect_image{{
    .id = "suspect-image",
    .topic = Topic::images,
    .severity = Severity::warning,
    .finds = "Signs that damage usually leaves in an image, but that a careless encoder can leave too.",
    .effect = "It loads, and part of the picture may be wrong.",
    .cure = "Look at the picture, and fetch it again if it is streaked or discoloured.",
    .damages = true,
}};

const Rule unchecked_format{{
    .id = "unchecked-format",
    .topic = Topic::images,
    .severity = Severity::warning,
    .finds = "An image in a format, or a variant of one, that datavet does not support.",
    .effect = "Pillow can probably read it, but it went unchecked.",
    .cure = "Convert it to PNG or JPEG to have it checked.",
}};

const Rule unsupported_format{{
    .id = "unsupported-format",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "An image in a format that Pillow does not read without a plug-in, such as HEIC or JPEG XL.",
    .effect = "{loader} crashes when it reaches the file.",
    .cure = "Convert it to PNG or JPEG; if you have the plug-in, pass --set unsupported-format=note.",
}};

const Rule too_many_pixels{{
    .id = "too-many-pixels",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "An image of more than 178,956,970 pixels, or than --max-pixels. It is neither scanned nor decoded.",
    .effect = "Pillow raises DecompressionBombError.",
    .cure = "Shrink the picture or cut it into tiles. If your loader raises Pillow's Image.MAX_IMAGE_PIXELS, raise "
            "--max-pixels, and the picture is checked.",
}};

const Rule unchecked_image{{
    .id = "unchecked-image",
    .topic = Topic::images,
    .severity = Severity::warning,
    .finds = "An image that was not scanned, where the rule that says why is off or a note; or a mask or a "
             "floating-point picture whose values could not be decoded.",
    .effect = "It may be damaged or hold wrong values, and the verdict does not cover it.",
    .cure = "Convert it to PNG to have it checked, or check it by other means.",
}};

const Rule oversized_chunk{{
    .id = "oversized-chunk",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "A PNG with more text or colour profile than Pillow accepts.",
    .effect = "Pillow raises ValueError when it opens the file.",
    .cure = "Remove the chunk, as `datavet fix` does; the pixels are sound.",
}};

const Rule non_finite_pixels{{
    .id = "non-finite-pixels",
    .topic = Topic::images,
    .severity = Severity::error,
    .finds = "A floating-point image with NaN or infinite values.",
    .effect = "The loss becomes NaN, and one step ruins the weights.",
    .cure = "Replace the values (`datavet fix --repair nan=V,inf=V`), or remove the sample.",
}};

std::string_view describe(Content content) {
  switch (content) {
    case Content::html: return "an HTML page, such as a server sends for a dead link";
    case Content::xml: return "XML, such as a storage service sends for an error";
    case Content::svg: return "an SVG drawing";
    case Content::json: return "JSON, such as a web service sends for an error";
    case Content::text: return "text";
    case Content::apple_double: return "a macOS companion file (AppleDouble)";
    case Content::pdf: return "a PDF document";
    case Content::archive: return "an archive or compressed data";
    case Content::video: return "a video";
    default: return "in no known image format; its start may be damaged";
  }
}

void report_other_content(const ImageFile& file, Findings& findings) {
  const Content content = file.facts.content;
  if (content == Content::empty || content == Content::zeros) {
    report(findings, empty_file, "the file {}", content == Content::empty ? "is empty" : "holds only zero bytes");
  } else if (content == Content::lfs_pointer) {
    report(findings, lfs_pointer, "the file is a Git LFS pointer, not the image");
  } else {
    Finding& finding = report(findings, not_an_image, "the file is {}", describe(content));
    if (content == Content::apple_double) finding.advise("Leave it out; `dot_clean` on a Mac removes such files.");
  }
}

}  // namespace

bool check_soundness(const Profile& profile, const ImageFile& file, Findings& findings) {
  const image::Facts& facts = file.facts;
  const std::string_view format = name(facts.format);
  const std::uint64_t pixels = std::uint64_t{facts.width} * facts.height;
  if (facts.content != Content::image) {
    report_other_content(file, findings);
  } else if (facts.damage == image::Damage::truncated) {
    report(findings, truncated_image, "the {} is cut short: {}", format, facts.cause);
  } else if (facts.damage == image::Damage::corrupt) {
    report(findings, corrupt_image, "the {} is damaged: {}", format, facts.cause);
  } else if (pixels > pixel_limit(profile)) {
    report(findings, too_many_pixels, "the picture is {}x{}, and the limit is {} pixels", facts.width, facts.height,
           grouped(pixel_limit(profile)))
        .advise(
            "Shrink the picture or cut it into tiles. If your loader raises Pillow's Image.MAX_IMAGE_PIXELS, pass "
            "--max-pixels {} or more, and the picture is checked.",
            pixels);
  } else if (facts.support == image::Support::unloadable) {
    report(findings, unsupported_format, "the format is unsupported: {}", facts.cause);
  } else {
    if (facts.support == image::Support::unchecked) {
      report(findings, unchecked_format, "the format is unsupported, so it went unchecked: {}", facts.cause);
    } else if (facts.damage == image::Damage::suspected) {
      report(findings, suspect_image, "the {} may be damaged: {}", format, facts.cause);
    }
    if (!facts.oversized_chunk.empty()) report(findings, oversized_chunk, "{}", facts.oversized_chunk);
    if (facts.pixels.nan_count + facts.pixels.inf_count > 0) {
      report(findings, non_finite_pixels, "the picture has {} NaN and {} infinite values",
             grouped(facts.pixels.nan_count), grouped(facts.pixels.inf_count));
    }
    return true;
  }
  return false;
}

void check_was_examined(const Profile& profile, const ImageFile& file, std::size_t first, Findings& findings) {
  const image::Facts& facts = file.facts;
  const bool was_scanned =
      file.state == FileState::present && facts.content == Content::image && facts.support == image::Support::checked;
  if (was_scanned) {
    const bool lacks_values = file.is_mask ? !facts.histogram.measured : facts.floating && !facts.pixels.measured;
    if (lacks_values && facts.damage < image::Damage::truncated)
      report(findings, unchecked_image, "its values went unchecked: no decoder here reads this kind of {}",
             name(facts.format));
    return;
  }
  // The first finding about such a file is the one that says why.
  const Finding reason = findings.at(first);
  const Rule& rule = find_rule(reason.rule);
  // That rule says itself that the image went unchecked, so a note is enough.
  const Severity enough = &rule == &unchecked_format ? Severity::note : Severity::warning;
  if (profile.severity(rule) >= enough) return;
  Finding& finding = report(findings, unchecked_image, "the image went unchecked ({}): {}", rule.id, reason.what);
  finding.values = reason.values;
  if (&rule != &unsupported_format) finding.hint = reason.hint.empty() ? rule.cure : reason.hint;
}

}  // namespace datavet
