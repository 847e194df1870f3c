#include "rules/quality.hpp"

#include <algorithm>
#include <cmath>

#include "rules/add_counts.hpp"
#include "rules/checks.hpp"

// Pictures that load well, and that a person may still want to look at.
namespace datavet {
namespace {

const Rule dark_image{{
    .id = "dark-image",
    .topic = Topic::quality,
    .severity = Severity::note,
    .finds = "A picture of which 99% is darker than 48 of 255.",
    .effect = "There may be little in it to learn from.",
    .cure = "Look at it, and remove it unless the model will meet such pictures.",
    .needs_pixels = true,
}};

const Rule washed_out{{
    .id = "washed-out-image",
    .topic = Topic::quality,
    .severity = Severity::note,
    .finds = "A picture of which 99% is brighter than 160 of 255.",
    .effect = "There may be little in it to learn from.",
    .cure = "Look at it, and remove it unless the model will meet such pictures.",
    .needs_pixels = true,
}};

const Rule low_information{{
    .id = "low-information",
    .topic = Topic::quality,
    .severity = Severity::note,
    .finds = "A picture that is nearly all one tone: its grey levels hold less than 1.5 bits.",
    .effect = "It is often an icon, a blank page, or a notice that the real picture is gone.",
    .cure = "Look at it, and remove it if it does not show what its label says.",
    .needs_pixels = true,
}};

const Rule blurry_image{{
    .id = "blurry-image",
    .topic = Topic::quality,
    .severity = Severity::note,
    .finds = "A picture with hardly any sharp detail, even at an eighth of its size.",
    .effect = "There may be little in it to learn from.",
    .cure = "Look at it, and replace it if it is out of focus or was enlarged from a thumbnail.",
    .needs_pixels = true,
}};

const Rule odd_shape{{
    .id = "odd-shape",
    .topic = Topic::quality,
    .severity = Severity::note,
    .finds = "A picture that is more than four times as wide as it is high, or the reverse.",
    .effect = "A square crop loses most of it, and resizing distorts it.",
    .cure = "Look at it, and crop or remove it if it is a banner.",
}};

const Rule odd_size{{
    .id = "odd-size",
    .topic = Topic::quality,
    .severity = Severity::note,
    .finds = "A picture whose sides are under a fifth of the median in the dataset, or over five times it.",
    .effect = "A small one is mostly blur once enlarged, and a large one stalls the loader.",
    .cure = "Look at it, and resize or remove it.",
}};

/// The facts of the sample's picture, unless a graver rule has more to say about it.
const image::Facts* sound_picture(const Sample& sample) {
  const ImageFile* picture = sample.picture();
  if (picture == nullptr || !picture->has_size()) return nullptr;
  const image::Facts& facts = picture->facts;
  return facts.damage >= image::Damage::truncated || facts.pixels.constant ? nullptr : &facts;
}

/// One flaw brings the others with it, so only the first is named.
const Rule* flaw_of(const image::Facts& facts) {
  const image::Look& look = facts.look;
  if (!look.measured) return nullptr;
  if (look.highlights < 48) return &dark_image;
  if (look.entropy < 1.5) return &low_information;
  if (look.shadows > 160) return &washed_out;
  // A small picture is reduced less before it is measured, which leaves it softer.
  const double least_sharpness = 0.3 * std::min({facts.width, facts.height, 160U}) / 160;
  return look.sharpness < least_sharpness && !look.likeness.grid.empty() ? &blurry_image : nullptr;
}

bool is_long(const image::Facts& facts) {
  return std::max(facts.width, facts.height) > 4 * std::uint64_t{std::min(facts.width, facts.height)};
}

std::uint32_t side_of(const image::Facts& facts) { return std::lround(std::sqrt(1.0 * facts.width * facts.height)); }

}  // namespace

void PictureSpread::add(const Sample& sample) {
  const image::Facts* facts = sound_picture(sample);
  if (facts == nullptr) return;
  ++pictures;
  ++sides[side_of(*facts)];
  if (const Rule* flaw = flaw_of(*facts)) ++flawed[flaw];
  if (is_long(*facts)) ++flawed[&odd_shape];
}

void PictureSpread::merge(const PictureSpread& later) {
  pictures += later.pictures;
  add_counts(flawed, later.flawed);
  add_counts(sides, later.sides);
}

void PictureSpread::finish() {
  std::uint64_t smaller = 0;
  for (const auto& [side, count] : sides) {
    if (2 * smaller < pictures) usual_side = side;
    smaller += count;
  }
}

void check_quality(const Context& context, const Sample& sample, Findings& findings) {
  const image::Facts* facts = sound_picture(sample);
  if (facts == nullptr) return;
  const PictureSpread& spread = context.survey.pictures;
  const auto stands_out = [&](const Rule* rule) {
    if (rule == nullptr) return false;
    const std::uint64_t alike = spread.flawed.at(rule);
    const bool is_usual = 2 * alike > spread.pictures || (alike > 20 && 5 * alike > spread.pictures);
    // Whoever raises the rule above a note wants every such picture.
    return !is_usual || context.dataset.profile.severity(*rule) > Severity::note;
  };
  const image::Look& look = facts->look;
  if (const Rule* flaw = flaw_of(*facts); stands_out(flaw)) {
    if (flaw == &dark_image) report(findings, *flaw, "the picture is dark: 99% of it is below {}", look.highlights + 1);
    if (flaw == &washed_out) report(findings, *flaw, "the picture is pale: 99% of it is above {}", look.shadows - 1);
    if (flaw == &low_information) report(findings, *flaw, "the picture is nearly all one tone");
    if (flaw == &blurry_image) report(findings, *flaw, "the picture has hardly any sharp detail");
  }
  if (is_long(*facts) && stands_out(&odd_shape))
    report(findings, odd_shape, "the picture is {}x{}", facts->width, facts->height);
  const double ratio = 1.0 * side_of(*facts) / spread.usual_side;
  if (ratio > 5 || ratio < 0.2) {
    report(findings, odd_size, "the picture is {}x{}, and the median is about {}x{}", facts->width, facts->height,
           spread.usual_side, spread.usual_side);
  }
}

}  // namespace datavet
